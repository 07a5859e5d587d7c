package script

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

// meanwhile has a colleague change an item when the script next reads APP-1.
func (r *rig) meanwhile(path string, form url.Values) {
	r.Inject(demo.Fault{Path: "/issues/APP-1", Times: 1, Kind: demo.Hook, Before: func() { r.Do(demo.ColleagueAPIKey, http.MethodPatch, path, form) }})
}

// inParallel runs a body four times at once, and counts the successes.
func (r *rig) inParallel(body string) int {
	r.put(files{"many.js": prelude + "exports.aiTool = { name: 'many', inputSchema: { type: 'object', properties: { run: { type: 'integer' } } }, execute(ctx) { " + body + " } };"})
	var calls sync.WaitGroup
	var done atomic.Int32
	for run := range 4 {
		calls.Go(func() {
			if !r.Call("t_many", fmt.Sprintf(`{"run":%d}`, run)).IsError {
				done.Add(1)
			}
		})
	}
	calls.Wait()
	return int(done.Load())
}

func TestAColleaguesEditIsNotOverwritten(t *testing.T) {
	r := start(t, settings.Write)
	r.OK("update_issue", `{"issues":"APP-7","clear":["description"]}`)
	const changed = "changed after the script read it"
	for _, step := range []struct{ param, theirs, read, write string }{
		{"description", "Theirs", `i.description`, `i.description = old + 'x'`},
		{"description", "Theirs too", `i.description`, `i.description = old + 'x'`},
		{"summary", "Theirs", `i.summary`, `i.summary = old + 'x'`},
		{"estimatedHours", "5", `i.fields.Estimation`, `i.fields.Estimation = old * 2 + 60000`},
		{"dueDate", "2031-01-01", `i.oldValue('Due Date')`, `i.fields['Due Date'] = (old ?? Date.now()) + 86400000`},
	} {
		r.ResetRequests()
		r.meanwhile("/issues/APP-7", url.Values{step.param: {step.theirs}})
		r.throws(`const i = get('APP-7'), old = `+step.read+`; get('APP-1'); i.addComment('x');`+step.write, "APP-7: ", changed)
		r.wrote()
	}
	home := fmt.Sprint("/wikis/", demo.HomeWikiID)
	r.meanwhile(home, url.Values{"content": {"Theirs"}})
	r.throws(`const page = Article.findById('APP/Home'); get('APP-1'); page.content += ' Mine'`, changed)
	r.wrote()

	// A write through a built-in tool makes entities read again, which must not hide the change.
	const between = `get('APP-1'); backlog.add_issue_comment({ issue: 'APP-8', content: 'x', again: 'yes' });`
	r.meanwhile(home, url.Values{"content": {"Theirs too"}})
	r.throws(`const page = Article.findById('APP/Home'), old = page.content;`+between+`page.content = old + 'x'`, changed)
	r.meanwhile("/issues/APP-7", url.Values{"description": {"Again"}})
	r.throws(`const i = get('APP-7'), old = i.description;`+between+`i.description = old + 'x'`, changed)
	r.wrote(postComment, postComment)

	r.meanwhile("/issues/APP-7", url.Values{"summary": {"Another field"}})
	r.gives(`const i = get('APP-7'), f = i.fields, old = [i.summary, f.Assignee, f.Severity]; get('APP-1'); f.Assignee = 'emma clarke'; f.Severity = 'Minor'; return [1]`, `[1]`)
	r.wrote(patchIssue)
}

func TestWorkJoinsTheLatestTotal(t *testing.T) {
	r := start(t, settings.Write)
	const total = `return [get('APP-7').fields.actual_hours]`
	r.meanwhile("/issues/APP-7", url.Values{"actualHours": {"10.01"}})
	r.run(`const i = get('APP-7'); i.fields['Spent time']; get('APP-1'); i.addWorkItem({ duration: 30 }); i.addWorkItem({ duration: 30 })`)
	r.gives(total, `[11.01]`)
	r.run(`const i = get('APP-7'); i.fields.actual_hours = 1; i.addWorkItem({ duration: 40 })`)
	if done := r.inParallel(`get('APP-7').addWorkItem({ duration: 11 + 6 * ctx.arguments.run })`); done != 4 {
		t.Errorf("%d calls succeeded", done)
	}
	r.gives(total, `[3]`)
}

func TestParallelCallsLoseNoChange(t *testing.T) {
	r := start(t, settings.Write)
	r.run(`get('APP-7').description = null; get('APP-7').fields['Story points'] = null; Article.findById('APP/Home').content = ''`)
	for _, place := range []string{`get('APP-7').description`, `get('APP-7').fields['Story points']`, `Article.findById('APP/Home').content`} {
		done := r.inParallel(place + ` = Number(` + place + `) + 1`)
		if got := strings.TrimSpace(r.run(`return ` + place).Text); done == 0 || got != fmt.Sprint(done) {
			t.Errorf("%s is %q after %d successes", place, got, done)
		}
	}
}

func TestOnlyACallWithTheSameArgumentsIsARepeat(t *testing.T) {
	r := start(t, settings.Write)
	r.put(files{"log.js": prelude + `exports.aiTool = { name: 'log', inputSchema: { type: 'object', properties: { what: { type: 'string' } } },
		execute(ctx) { get('APP-17').addWorkItem({ duration: 60, description: ctx.arguments.what }) } };`})
	for _, what := range []string{"design", "review", "design"} {
		r.OK("t_log", `{"what":"`+what+`"}`)
	}
	r.gives(`return [get('APP-17').fields.actual_hours]`, `[6]`)
}
