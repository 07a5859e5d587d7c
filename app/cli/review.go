package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
)

type reviewCmd struct {
	ID   string `arg:"" optional:"" help:"The proposal to show and answer. Without it, those that wait or run are listed."`
	JSON bool   `name:"json" help:"Print one JSON object a line, and ask nothing."`
	Stop bool   `help:"End the proposal or batch for good."`
}

func (c *reviewCmd) Run(env *environment) error {
	store := env.host(false).Proposals
	if c.ID == "" {
		if c.Stop {
			return errors.New("--stop needs the id of what is to be stopped")
		}
		return c.list(env, store.Unfinished())
	}
	p, err := store.Get(c.ID)
	if err != nil {
		return fmt.Errorf("%s: %w", text.Shorten(c.ID, 40), err)
	}
	if c.Stop {
		if err := store.Stop(p); err != nil {
			return err
		}
	}
	if c.JSON || c.Stop {
		return c.list(env, []*proposal.Proposal{p})
	}
	if p.State == proposal.Running && env.isTerminal() {
		return env.carryOut(env.host(p.Space.Demo), p)
	}
	if p.State != proposal.Waiting {
		env.showOutcome(p)
		return nil
	}
	env.showProposal(p)
	if !env.isTerminal() {
		return errors.New("a proposal is answered by the user on a terminal, and there is none here. It still waits")
	}
	return env.answer(env.host(p.Space.Demo), p)
}

// proposalLine is what review --json prints.
type proposalLine struct {
	ID       string         `json:"id"`
	State    proposal.State `json:"state"`
	At       time.Time      `json:"at"`
	Client   string         `json:"client"`
	Tool     string         `json:"tool"`
	Space    string         `json:"space"`
	Items    int            `json:"items"`
	Finished int            `json:"finished"`
	Reason   string         `json:"reason,omitempty"`
}

func (c *reviewCmd) list(env *environment, proposals []*proposal.Proposal) error {
	if len(proposals) == 0 && !c.JSON {
		env.say("Nothing is waiting.")
	}
	for _, p := range proposals {
		finished, total := p.Counts()
		if !c.JSON {
			env.say("%s  %-7s  %s  %s: %s", p.ID, string(p.State), p.At.Local().Format("01-02 15:04"), p.Client, inShort(p))
			continue
		}
		line, err := json.Marshal(proposalLine{p.ID, p.State, p.At, p.Client, p.Tool, p.Space.URL, total, finished, p.Reason})
		if err != nil {
			return err
		}
		fmt.Fprintln(env.stdout, escapeControls(string(line)))
	}
	return nil
}

func inShort(p *proposal.Proposal) string {
	finished, total := p.Counts()
	if total == 0 {
		return p.Tool
	}
	words := text.Shorten(heading(p.Changes[0]), 70)
	if total > 1 {
		words += fmt.Sprintf(", and %d more", total-1)
	}
	if finished > 0 {
		words += fmt.Sprintf(" (%d of %d dealt with)", finished, total)
	}
	return words
}

func heading(c change.Change) string {
	kind := strings.ReplaceAll(string(c.Target.Kind), "_", " ")
	action := strings.ReplaceAll(string(c.Action), "_", " as ")
	switch {
	case c.Target.Kind.IsComment() && c.Action == change.Create:
		return "comment on " + c.Label()
	case c.Target.Kind.IsComment():
		return action + " a comment on " + c.Label()
	case c.Action == change.Create && c.Project.Key != "":
		return fmt.Sprintf("create %s in %s: %s", kind, c.Project.Key, c.Label())
	case c.Action == change.Attach:
		return "attach to " + c.Label()
	}
	return fmt.Sprintf("%s %s %s", action, kind, strings.TrimPrefix(c.Label(), kind+" "))
}

// showProposal prints all that would be sent. Nothing is cut, since a yes covers it all.
func (e *environment) showProposal(p *proposal.Proposal) {
	e.say("%s wants to change %s (%s, %s):", p.Client, backlog.Host(p.Space.URL), p.Tool, p.At.Local().Format(time.DateTime))
	for n, index := range p.Pending() {
		planned := p.Made(index)
		e.say("\n%d. %s", n+1, heading(planned))
		for _, row := range planned.Rows() {
			e.showRow(row)
		}
		for _, duplicate := range planned.Duplicates {
			e.say("     may duplicate %s", duplicate)
		}
	}
	if p.Effects != nil {
		e.say("\nOnce all of it is made, the custom tool also saves its own data, and starts any work that it left for later.")
	}
	e.say("")
}

func (e *environment) showRow(row change.Row) {
	if row.Long {
		e.say("     %s:", row.Name)
		for line := range strings.SplitSeq(text.Diff(row.Old, row.New, math.MaxInt), "\n") {
			if !strings.HasPrefix(line, "@@") {
				e.say("       %s", line)
			}
		}
		return
	}
	switch {
	case row.Relative:
		e.say("     %s: %s (as it is now: %s → %s)", row.Name, row.How, orNone(row.Old), orNone(row.New))
	case row.Old == "":
		e.say("     %s: %s", row.Name, row.New)
	default:
		e.say("     %s: %s → %s", row.Name, row.Old, orNone(row.New))
	}
}

func orNone(value string) string { return cmp.Or(value, "(none)") }

func (e *environment) answer(h *host.Host, p *proposal.Proposal) error {
	pending := p.Pending()
	e.say("y allows it. n denies it; a reason for the AI can follow, as in: n not this sprint")
	if len(pending) > 1 {
		e.say("Numbers allow only those items, as in: 1-3,5")
	}
	typed, err := e.ask("Allow? [y/n] ", func() (string, error) { return bufio.NewReader(e.stdin).ReadString('\n') })
	word, reason, _ := strings.Cut(text.Tidy(typed), " ")
	word = strings.TrimRight(text.Fold(word), ",:")
	var skip []int
	switch {
	case err != nil || word == "":
		return errors.New("no answer was given, so the proposal still waits")
	case slices.Contains([]string{"n", "no", "いいえ"}, word):
		if err := h.Proposals.Deny(p, reason); err != nil {
			return err
		}
		e.say("Denied.")
		return nil
	case !slices.Contains([]string{"y", "yes", "はい"}, word) || reason != "":
		if skip, err = leftOut(text.Tidy(typed), pending); err != nil {
			return err
		}
	}
	if err := h.Proposals.Allow(p, skip); err != nil {
		return err
	}
	return e.carryOut(h, p)
}

// carryOut applies an allowed proposal, or waits for the process that is applying it.
func (e *environment) carryOut(h *host.Host, p *proposal.Proposal) error {
	report, err := h.Commits.Finish(e.ctx, p.ID, e.progress())
	if errors.Is(err, commit.ErrNotHere) || refusal.ReasonOf(err) != "" && h.Proposals.StateOf(p.ID) == proposal.Running {
		e.say("Allowed, but not made yet: %s", err.Error())
		e.say("The app, or any AI client's server that holds the key, makes it as soon as it can.")
		return nil
	}
	if h.Proposals.Refresh(p) == nil {
		e.showOutcome(p)
	}
	if p.State == proposal.Done && report.Count(change.Failed)+report.Count(change.Partial)+report.Count(change.Unknown) > 0 {
		return errors.New("not all of it was made")
	}
	return err
}

// leftOut returns the indexes among pending that numbers such as "1-3,5" do not name.
func leftOut(typed string, pending []int) ([]int, error) {
	chosen := map[int]bool{}
	for part := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' || r == '、' || r == ' ' }) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || first < 1 || last < first || last > len(pending) {
			return nil, fmt.Errorf("%q is not y, n or an item from 1 to %d, so the proposal still waits", text.Shorten(part, 40), len(pending))
		}
		for _, index := range pending[first-1 : last] {
			chosen[index] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(pending), func(index int) bool { return chosen[index] }), nil
}

func (e *environment) showOutcome(p *proposal.Proposal) {
	state := string(p.State)
	if p.State == proposal.Done {
		state = "over"
	}
	e.say("%s", strings.TrimSpace(fmt.Sprintf("%s is %s. %s", p.ID, state, p.Reason)))
	for i, item := range p.Report(time.Local).Items {
		planned := p.Made(i)
		planned.Key = item.Key
		e.say("  %-12s %s", string(item.Result), strings.TrimSpace(heading(planned)+"  "+item.Error))
	}
}
