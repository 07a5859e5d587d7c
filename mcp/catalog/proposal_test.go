package catalog_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/settings"
)

func startAsker(t *testing.T) writer {
	t.Helper()
	w := startWriter(t, demo.Options{})
	w.Allow(settings.Ask)
	return w
}

var proposalID = regexp.MustCompile(`proposal (\w+) is waiting`)

// propose makes a call that must be left waiting, and returns the proposal.
func (w writer) propose(name string, arguments any) *proposal.Proposal {
	w.t.Helper()
	found := proposalID.FindStringSubmatch(w.Fails(name, arguments, "Nothing is changed yet"))
	if found == nil {
		w.t.FailNow()
	}
	waiting, err := w.Proposals.Get(found[1])
	w.must(err)
	return waiting
}

func (w writer) finish(id string) (change.Report, error) {
	return w.Commits.Finish(w.t.Context(), id, func(int, int) {})
}

func TestAProposalWaitsAndIsAllowedInPart(t *testing.T) {
	w := startAsker(t)
	const call = `{"issues":["APP-5","APP-6","APP-7"],"milestone":"Sprint 13","comment":"Moved"}`
	id := w.propose("update_issue", call).ID
	w.Restart()
	if again := w.propose("update_issue", call).ID; again != id || len(w.Proposals.Unfinished()) != 1 {
		t.Errorf("a repeat of %s made the proposal %s", id, again)
	}
	catalogtest.Contains(t, w.OK("get_changes", `{}`), id, `"state":"waiting"`)
	w.wantWrites(0)

	w.allowLater(id, 1)
	catalogtest.Contains(t, w.OK("get_changes", catalogtest.Args{"id": id}), `"state":"done"`, `"done":2`, `"denied":1`, "APP-6")
	catalogtest.Contains(t, w.Call("update_issue", call).Text, `"already_done":2`, `"denied":1`)
	w.wantWrites(2)
	if w.commentsSaying("APP-6", "Moved") != 0 || len(w.Proposals.Unfinished()) != 0 {
		t.Error("the item that was left out was made, or asked for again")
	}
	catalogtest.Contains(t, w.undo(id), "Taken back: APP-5, APP-7")
}

func TestARepeatThatNeedsNoApprovalTakesTheProposalsPlace(t *testing.T) {
	w := startAsker(t)
	const call = `{"issue":"APP-6","content":"Once"}`
	waiting := w.propose("add_issue_comment", call)
	w.Allow(settings.Write)
	catalogtest.Contains(t, w.OK("add_issue_comment", call), `"result":"done"`)
	if err := w.Proposals.Allow(waiting, nil); !errors.Is(err, proposal.ErrDecided) {
		t.Errorf("allowing it afterwards gave %v", err)
	}
	w.wantWrites(1)
}

func TestProposalsThatOverlapLoseAndDoubleNothing(t *testing.T) {
	w := startAsker(t)
	commenting := func(keys string) catalogtest.Args { return catalogtest.Args{"issues": keys, "comment": "Once"} }
	w.propose("update_issue", commenting("APP-5,APP-6"))
	larger := w.propose("update_issue", commenting("APP-5,APP-6,APP-7"))
	if len(larger.Pending()) != 3 || len(w.Proposals.Unfinished()) != 1 {
		t.Fatal("a proposal that adds to another did not take its place")
	}
	answer := w.Fails("update_issue", commenting("APP-7,APP-8"), "APP-7 (waiting in proposal "+larger.ID)
	other := proposalID.FindStringSubmatch(answer)[1]
	w.allowLater(larger.ID)
	w.allowLater(other)
	catalogtest.Contains(t, w.OK("get_changes", catalogtest.Args{"id": other}), `"done":2`)
	w.wantWrites(4)
}

func TestTheModelLearnsWhyItWasDenied(t *testing.T) {
	w := startAsker(t)
	waiting := w.propose("add_issue", `{"project":"APP","summary":"x"}`)
	w.must(w.Proposals.Deny(waiting, "次のスプリントで"))
	catalogtest.Contains(t, w.OK("get_changes", `{}`), `"state":"denied"`, "次のスプリントで")
	if err := w.Proposals.Allow(waiting, nil); !errors.Is(err, proposal.ErrDecided) {
		t.Errorf("allowing it afterwards gave %v", err)
	}
	w.Fails("add_issue", `{"project":"APP","summary":"x"}`, "is waiting", "denied the same", "次のスプリントで")
	w.wantWrites(0)
}

func TestAProposalIsMadeOnlyOnWhatTheUserSaw(t *testing.T) {
	w := startAsker(t)
	waiting := w.propose("update_issue", `{"issues":["APP-5","APP-6","APP-17"],"priority":"Low","actual_hours":"+2"}`)
	deletion := w.propose("delete_issue", `{"issues":"APP-12"}`)
	w.colleagueEdits("APP-5", "priorityId", "2")
	w.colleagueEdits("APP-6", "summary", "Another field")
	w.colleagueEdits("APP-17", "actualHours", "10")
	w.colleagueEdits("APP-12", "comment", "Keep this")
	for _, p := range []*proposal.Proposal{waiting, deletion} {
		w.must(w.Proposals.Allow(p, nil))
		if _, err := w.finish(p.ID); err == nil {
			t.Errorf("%s was made whole", p.Tool)
		}
	}
	catalogtest.Contains(t, w.OK("get_changes", `{}`), "APP-5 changed meanwhile (priority)", "APP-12 changed meanwhile")
	w.wantIssue("APP-6", nil, `{"priority":"Low"}`)
	w.wantIssue("APP-17", nil, `{"actual_hours":12}`)
	w.wantWrites(2)
}

func TestAProposalKeepsItsFilesAsTheyWere(t *testing.T) {
	w := startAsker(t)
	path := w.file(t.TempDir(), "notes.txt", "as proposed")
	id := w.propose("add_issue_comment", catalogtest.Args{"issue": "APP-6", "content": "x", "files": path}).ID
	w.must(os.Remove(path))
	w.Restart()
	w.allowLater(id)
	catalogtest.Contains(t, w.OK("get_attachment", `{"source":"APP-6","name":"notes.txt"}`), "as proposed")
	if kept, _ := os.ReadDir(w.Home + "/uploads"); len(kept) > 0 {
		t.Errorf("the copy is still kept: %v", kept)
	}
}

func TestAnAllowedProposalIsHeldBackUntilItMayBeMade(t *testing.T) {
	w := startAsker(t)
	waiting := w.propose("add_issue_comment", `{"issue":"APP-6","content":"x"}`)
	w.must(w.Proposals.Allow(waiting, nil))
	held := func(why string) {
		t.Helper()
		w.Restart()
		if _, err := w.finish(waiting.ID); err == nil {
			t.Fatalf("it was made, though %q", why)
		} else {
			catalogtest.Contains(t, err.Error(), why)
		}
	}
	w.Configure(func(stored *settings.Settings) { stored.On = false })
	held("switched off")
	w.Configure(func(stored *settings.Settings) { stored.On = true })
	w.Allow(settings.Read)
	held("lowered")
	w.Allow(settings.Ask)
	w.UseKey(demo.ColleagueAPIKey)
	held(commit.ErrNotHere.Error())
	catalogtest.Contains(t, w.Fails("get_changes", catalogtest.Args{"id": waiting.ID}), "No change has")
	w.wantWrites(0)

	w.UseKey(demo.APIKey)
	var racing sync.WaitGroup
	for range 4 {
		w.Restart()
		process := w.Commits
		racing.Go(func() {
			if _, err := process.Finish(t.Context(), waiting.ID, func(int, int) {}); err != nil {
				t.Error(err)
			}
		})
	}
	racing.Wait()
	w.wantWrites(1)
}

func TestACancelledCallWithdrawsItsProposal(t *testing.T) {
	w := startAsker(t)
	ctx, cancel := context.WithCancel(t.Context())
	w.answer(func() approvaltest.Answer {
		cancel()
		return approvaltest.Ignore
	})
	w.Pipeline.Call(ctx, w.Caller, "delete_issue", json.RawMessage(`{"issues":"APP-6"}`))
	if open := w.Proposals.Unfinished(); len(open) > 0 {
		t.Errorf("%s is still %s", open[0].ID, open[0].State)
	}
}

func TestOnlySoManyProposalsWait(t *testing.T) {
	t.Parallel()
	w := startAsker(t)
	for n := range proposal.MaxWaiting {
		w.propose("add_issue_comment", fmt.Sprintf(`{"issue":"APP-6","content":"%d"}`, n))
	}
	w.Fails("add_issue_comment", `{"issue":"APP-6","content":"one more"}`, "which is the limit")
	w.propose("add_issue_comment", `{"issue":"APP-6","content":"7"}`)
}

func TestAProposalOfAProjectThatIsNowHiddenIsNotTold(t *testing.T) {
	w := startAsker(t)
	id := w.propose("update_issue", `{"issues":"SECRET-1","priority":"Low"}`).ID
	w.Allow(settings.Hidden, demo.SecretProjectID)
	catalogtest.RunCases(t, w.Rig, "get_changes", []catalogtest.Case{
		{Args: `{}`, Lacks: []string{id, "SECRET"}}, {Args: `{"id":"` + id + `"}`, Fails: true, Lacks: []string{"SECRET"}},
	})
}

func TestNoRefusalNamesTheCommandThatLiftsIt(t *testing.T) {
	w := startAsker(t)
	comment := catalogtest.Args{"issue": "APP-6", "content": "x", "files": w.file(t.TempDir(), "a.txt", "x")}
	refusals := []string{w.Fails("add_issue_comment", comment)}
	for _, narrow := range []func(*settings.Settings){
		func(stored *settings.Settings) {
			stored.Spaces[0].Access.Projects = map[int64]settings.Level{demo.AppProjectID: settings.Read}
		},
		func(stored *settings.Settings) { stored.Spaces[0].Access.Level = settings.Read },
		func(stored *settings.Settings) { stored.DisabledTools = []string{"add_issue_comment"} },
		func(stored *settings.Settings) { stored.On = false },
	} {
		w.Configure(narrow)
		refusals = append(refusals, w.Fails("add_issue_comment", comment))
	}
	hint := regexp.MustCompile(`backlog-mcp (access|on|uploads|review|tools)\b|BACKLOG_MCP_|settings\.json`)
	for _, text := range append(refusals, catalog.Instructions) {
		if hint.MatchString(text) {
			t.Error(text)
		}
	}
}
