//go:build !headless

package activitypage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/review"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// story is all that is known of one call.
type story struct {
	entry   activity.Entry
	text    review.Text
	address string
	// openProposal is the id of the call's proposal while that waits or runs.
	openProposal string
	canUndo      bool
}

// readStory runs off the loop.
func (p *Page) readStory(id string) (story, error) {
	entry, err := p.Log.Find(id)
	if err != nil {
		return story{}, err
	}
	told := story{entry: entry, address: entry.Address()}
	told.say(words.Advice(entry.Reason))
	for _, changed := range entry.Access {
		told.say(sentence.Access(changed))
	}
	if entry.Writes > 0 || entry.Undoable {
		told.noteUndo(p)
	}
	parts, _ := p.Proposals.OfCall(id) // a read has none
	for _, part := range parts {
		told.addProposal(part)
	}
	if len(parts) == 0 && entry.Targets != nil {
		told.say(entry.AllTargets())
	}
	told.addAsked()
	told.addReturned()
	told.addTechnical()
	return told, nil
}

func (s *story) say(text string) {
	if text != "" {
		s.text.AddLine(ui.PlainLine, text)
	}
}

func (s *story) fact(name, value string) {
	if value != "" {
		s.say(i18n.T("%s: %s", name, value))
	}
}

// noteUndo says why a change cannot be taken back, unless it can.
func (s *story) noteUndo(p *Page) {
	plan, err := p.Commits.PlanUndo(s.entry.ID)
	switch {
	case s.entry.Undoes != "":
	case err != nil && time.Since(s.entry.Time) > proposal.Lifetime:
		s.say(i18n.T("Old and new values are kept, and changes can be undone, for seven days only."))
	case err != nil:
	case plan.Demo != "" && plan.Demo != p.Pipeline.Spaces().DemoID():
		s.say(words.Advice(words.ReasonDemo))
	case len(plan.Changes) == 0:
		s.text.AddLine(ui.LabelLine, words.Advice(words.ReasonNoUndo))
	default:
		s.canUndo = true
	}
}

func (s *story) addProposal(p *proposal.Proposal) {
	if p.State.IsOpen() {
		s.openProposal = p.ID
	}
	if p.State == proposal.Denied {
		s.fact(i18n.T("Your reason"), p.Reason)
	}
	if p.Asked && p.Approved {
		s.text.AddLine(ui.LabelLine, i18n.T("You approved this."))
	}
	if len(p.Changes) > 1 {
		s.say(review.Tally(p))
	}
	s.text.AddFailures(p)
	made := sentence.Made(p)
	s.text.AddChanges(made)
	if len(made) == 1 && made[0].Action != change.Delete {
		s.address = cmp.Or(made[0].URL, s.address)
	}

	var unmade []change.Change
	for i, c := range p.Changes {
		outcome := p.Outcome(i)
		if !c.DoesNothing() && slices.Contains([]change.Result{change.NotTried, change.Denied, change.Failed}, outcome.Result) {
			unmade = append(unmade, c)
		}
	}
	if len(unmade) > 0 {
		s.text.AddLine(ui.LabelLine, i18n.T("Asked for, and not made:"))
		s.text.AddChanges(unmade)
	}
}

func (s *story) addAsked() {
	asked := s.entry.Asked()
	if len(asked) == 0 {
		return
	}
	s.text.AddLine(ui.HeadingLine, i18n.T("What was asked"))
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		s.fact(sentence.FieldName(name), sentence.Argument(asked[name]))
	}
}

func (s *story) addReturned() {
	entry := s.entry
	if entry.Found == nil && entry.Returned == nil && entry.Origins == nil {
		return
	}
	s.text.AddLine(ui.HeadingLine, i18n.T("What was returned"))
	if entry.Found != nil {
		s.fact(i18n.T("Found"), i18n.Number(*entry.Found))
	}
	s.say(words.List(entry.Returned))
	for _, origin := range slices.Sorted(maps.Keys(entry.Origins)) {
		s.fact(i18n.T("Requests sent to %s", origin), i18n.Number(entry.Origins[origin]))
	}
}

func (s *story) addTechnical() {
	entry := s.entry
	space := entry.Space
	if entry.Demo {
		space = i18n.T("demo space")
	}
	s.text.AddLine(ui.HeadingLine, i18n.T("Technical details"))
	s.fact(i18n.T("Time"), entry.Time.Local().Format(time.DateTime))
	s.fact(i18n.T("Call ID"), entry.ID)
	if !entry.IsCall() {
		return
	}
	s.fact(i18n.T("Client"), strings.TrimSuffix(entry.Client+" ("+entry.Transport+")", " ()"))
	s.fact(i18n.T("Space"), space)
	s.fact(i18n.T("Tool"), strings.TrimSpace(entry.Tool+" "+entry.Target))
	s.fact(i18n.T("Takes back the call"), entry.Undoes)
	if entry.Outcome != activity.Running {
		s.fact(i18n.T("Took"), words.Duration(entry.Duration))
		s.fact(i18n.T("Requests to Backlog"), i18n.Number(entry.Requests))
		s.fact(i18n.T("Result size"), words.Size(entry.Bytes))
	}
}
