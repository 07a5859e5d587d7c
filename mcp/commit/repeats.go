package commit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

const (
	// repeatWindow is how long after a change the same request counts as a repeat of it.
	repeatWindow = 10 * time.Minute
	// longestWaitForTwin is how long a repeat waits for the call that it repeats to finish.
	longestWaitForTwin = 15 * time.Second
)

// receipt points to the latest stored change for a request. It is kept under the request's fingerprint.
type receipt struct {
	Proposal string `json:"proposal"`
	Index    int    `json:"index"`
}

// repeats is a plan's changes in the light of earlier calls.
type repeats struct {
	// changes lack the parts that were already made.
	changes []change.Change
	known   map[int]change.Outcome
	// unclaimed has the fingerprint of each change that this plan is now the one to make.
	unclaimed map[int]string
	// busy is an earlier proposal that is being made at this moment.
	busy string
	// waitingIn counts, for each earlier proposal that waits, how many of its changes the plan repeats.
	waitingIn map[*proposal.Proposal]int
	// created has the items that earlier calls made, and that the plan would create again.
	created []record.Ref
	// denial is an earlier proposal of the same that the user denied.
	denial *proposal.Proposal
}

func (r repeats) isSettled(index int) bool {
	outcome, found := r.known[index]
	return found && outcome.IsSettled()
}

// findRepeats compares a plan with earlier calls. Until unlock is called, no other call can do the same.
// mayGoAhead marks a plan that needs no approval.
func (c *Committer) findRepeats(ctx context.Context, request Request, mayGoAhead bool) (found repeats, unlock func(), err error) {
	patience, cancel := context.WithTimeout(ctx, longestWaitForTwin)
	defer cancel()
	awaited, checkedCreated := "", false
	for {
		unlock, err = c.receipts.Lock(ctx, "all")
		if err != nil {
			return found, nil, cannotStore(err)
		}
		found = c.compare(request.Plan)
		if (mayGoAhead || len(found.unclaimed) > 0) && c.replaceWaiting(found) {
			found = c.compare(request.Plan)
		}
		switch {
		case found.busy != "" && found.busy != awaited && patience.Err() == nil:
			unlock()
			awaited = found.busy
			c.awaitTwin(patience, awaited)
		case len(found.created) > 0 && !checkedCreated:
			unlock()
			checkedCreated = true
			c.noteDeleted(patience, request, found.created)
		default:
			return found, unlock, nil
		}
	}
}

// noteDeleted marks the items that someone has deleted since they were created, so that they can be made anew.
func (c *Committer) noteDeleted(ctx context.Context, request Request, created []record.Ref) {
	// An item that cannot be read counts as still there.
	issues, _ := request.Session.IssuesInBulk(ctx, issueIDs(created))
	for _, ref := range created {
		if _, exists := issues[strconv.FormatInt(ref.ID, 10)]; exists && ref.Kind == record.Issue {
			continue
		}
		if _, err := record.Read(ctx, request.Session, ref); backlog.KindOf(err) == backlog.NotFound {
			_ = c.items.Put(itemName(request.Plan, ref), itemNote{Deleted: true})
		}
	}
}

// replaceWaiting ends each waiting proposal that the plan repeats whole, and reports whether there was one.
// It is for a plan that adds to such a proposal, or that no longer needs approval.
func (c *Committer) replaceWaiting(found repeats) (replaced bool) {
	for earlier, repeated := range found.waitingIn {
		if repeated == len(earlier.Pending()) && c.Proposals.Replace(earlier) == nil {
			replaced = true
		}
	}
	return replaced
}

// awaitTwin waits for a running proposal to end, and makes it if no process is doing so.
func (c *Committer) awaitTwin(ctx context.Context, id string) {
	for {
		release, err := c.Proposals.Claim(ctx, id)
		if err != nil {
			return
		}
		release()
		if !errors.Is(c.carryOn(ctx, id, Watcher{}), errClaimed) {
			return
		}
	}
}

func (c *Committer) compare(plan proposal.Plan) repeats {
	found := repeats{
		changes: slices.Clone(plan.Changes), known: map[int]change.Outcome{},
		unclaimed: map[int]string{}, waitingIn: map[*proposal.Proposal]int{},
	}
	loaded := map[string]*proposal.Proposal{}
	var leftOut []int
	repeatsWhatWasMade := false
	for i, fingerprint := range change.Fingerprints(fmt.Sprint(spaceName(plan), plan.UserID, plan.Arguments), plan.Changes) {
		found.unclaimed[i] = fingerprint
		held := c.receipts.Get(fingerprint)
		earlier := c.recent(held.Proposal, loaded)
		// A script that sends the same change twice in one run means it.
		if earlier == nil || earlier.Call == plan.Call || plan.Changes[i].Again && !earlier.State.IsOpen() {
			continue
		}
		outcome := earlier.Outcome(held.Index)
		switch {
		case plan.Changes[i].Again:
		case earlier.State.IsOpen() && !outcome.IsSettled() && !earlier.Changes[held.Index].DoesNothing():
			found.holdFor(i, earlier, held.Index)
		case earlier.State == proposal.Denied && outcome.Result == change.NotTried:
			found.denial = earlier
		case outcome.Result == change.Denied:
			leftOut = append(leftOut, i)
		case outcome.WasSaved() && !c.items.Get(itemName(plan, outcome.Saved)).Deleted:
			repeatsWhatWasMade = true
			found.leaveOutMade(i, outcome)
		case outcome.Result == change.Unknown:
			found.inheritDoubt(i, outcome)
		}
	}
	// Sending a whole call again must not ask anew for what the user unticked. Sending such an item alone does.
	if repeatsWhatWasMade {
		for _, i := range leftOut {
			found.known[i] = change.Outcome{Result: change.Denied}
			delete(found.unclaimed, i)
		}
	}
	return found
}

// recent returns a proposal if it is open or ended lately, and was not undone.
func (c *Committer) recent(id string, loaded map[string]*proposal.Proposal) *proposal.Proposal {
	if p, seen := loaded[id]; seen || id == "" {
		return p
	}
	loaded[id] = nil
	p, err := c.Proposals.Get(id)
	if err != nil || p.Undone {
		return nil
	}
	if p.State.IsOpen() && !p.OutlivesCall() {
		// Nobody holds its claim, so its process was killed and nobody will go on with it.
		if release, free := c.Proposals.TryClaim(id); free {
			release()
			_ = c.Proposals.Refresh(p)
			p.State = proposal.Stopped
		}
	}
	if p.State.IsOpen() || time.Since(p.Touched) < repeatWindow {
		loaded[id] = p
	}
	return loaded[id]
}

// holdFor leaves a change to the open proposal that already has it.
func (r *repeats) holdFor(index int, earlier *proposal.Proposal, indexThere int) {
	outcome := change.Outcome{Result: change.Waiting, Proposal: earlier.ID, Index: indexThere}
	if earlier.State == proposal.Running {
		outcome.Result, r.busy = change.Running, earlier.ID
	} else {
		r.waitingIn[earlier]++
	}
	r.known[index] = outcome
	delete(r.unclaimed, index)
}

// leaveOutMade keeps of a change only what does no harm when it is made twice.
func (r *repeats) leaveOutMade(index int, made change.Outcome) {
	rest, repeated := r.changes[index].WithoutRepeats()
	if !repeated {
		return
	}
	outcome := change.Outcome{Result: change.NotTried, Repeats: made.At}
	if rest.Action == change.Create {
		outcome.Saved, outcome.Key, outcome.URL = made.Saved, made.Key, made.URL
		rest.Links = slices.DeleteFunc(slices.Clone(rest.Links), func(change.Link) bool { return made.Error == "" })
		r.created = append(r.created, made.Saved)
	}
	// What Backlog ignored then is still missing, unless the rest sends it again.
	outcome.NotSaved = slices.DeleteFunc(slices.Clone(made.NotSaved), func(name string) bool {
		return rest.Action == change.Update && slices.ContainsFunc(rest.Edits, func(edit change.Edit) bool { return edit.Field.Name == name })
	})
	if len(outcome.NotSaved) > 0 && rest.DoesNothing() {
		outcome.Result, outcome.Error = change.Partial, made.Error
	}
	r.changes[index], r.known[index] = rest, outcome
	delete(r.unclaimed, index)
}

// inheritDoubt has a change start by looking in Backlog for the earlier write whose reply was lost.
func (r *repeats) inheritDoubt(index int, lost change.Outcome) {
	if _, addsUp := r.changes[index].WithoutRepeats(); addsUp {
		lost.Error, lost.Repeats = "", lost.At
		r.known[index] = lost
	}
}

func (c *Committer) keepReceipts(id string, found repeats) error {
	for index, fingerprint := range found.unclaimed {
		if found.changes[index].DoesNothing() {
			continue
		}
		if err := c.receipts.Put(fingerprint, receipt{id, index}); err != nil {
			return err
		}
	}
	return nil
}

// spaceName tells a plan's space from every other, the demo spaces of other processes included.
func spaceName(plan proposal.Plan) string { return plan.Space.URL + " " + plan.Demo + " " }

func itemName(plan proposal.Plan, ref record.Ref) string { return spaceName(plan) + ref.String() }
