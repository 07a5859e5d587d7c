package script

import (
	"net/http"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/settings"
)

const (
	patchIssue  = "PATCH /issues/*"
	postIssue   = "POST /issues"
	postComment = "POST /issues/*/comments"
	postLink    = "POST /issues/*/relatedIssues"
)

func TestChangesToAnIssueGoAsOneUpdate(t *testing.T) {
	r := start(t, settings.Write)
	const read = `return [i.summary, i.description, f.State, f.Priority, f.Assignee, i.tags, f['Fix versions'], f['Due Date'] && dateTime.format(f['Due Date']), f.Estimation,
		f.Severity, f.Platforms, f['Story points'], f['Found on'] && dateTime.format(f['Found on']), f.Customer, f.Source]`
	const changed = `["New <b>","Line 1\nLine 2","In Progress","Low","emma.clarke",["Backend"],["Sprint 12","Sprint 13"],"2030-01-31 12:00","9h30m",
		"Minor",["iOS","Web"],0,"2030-02-01 12:00","ACME","a friend"]`
	r.gives(`const i = get('APP-7'), f = i.fields;
		i.summary = 'New <b>'; i.description = 'Line 1\nLine 2'; f.State = '処理中'; f.Priority = 'low'; f.Assignee = 'emma clarke';
		i.tags.clear(); i.addTag('backend'); f['Fix versions'].add('sprint 13'); f['Due Date'] = new Date('2030-01-31'); f.Estimation = '1d1h30m';
		f.Severity = i.project.findFieldByName('Severity').findValueByName('Minor'); f.Platforms = ['iOS', 'Web']; f['Story points'] = 0;
		f['Found on'] = Date.UTC(2030, 0, 31, 16); f.Customer = 'ACME'; f.Source = 'other: a friend';
		workflow.check(i.isChanged('State') && i.becomes('State', 'In Progress') && i.oldValue('State').name === 'Open' && !i.isChanged('Type'));`+read, changed)
	r.wrote(patchIssue)
	r.gives(`const i = get('APP-7'), f = i.fields;`+read, changed)

	const emptied = `["New <b>","","In Progress","Low",null,[],[],null,null,null,[],null,null,null,null]`
	r.gives(`const i = get('APP-7'), f = i.fields; i.description = null; i.removeTag('Backend');
		for (const name of ['Assignee', 'Fix versions', 'Due Date', 'Estimation', 'Severity', 'Platforms', 'Story points', 'Found on', 'Customer', 'Source']) f[name] = null;`+read, emptied)
	r.wrote(patchIssue)
	r.gives(`const i = get('APP-7'), f = i.fields; f.State = f.State; i.addTag('iOS'); i.removeTag('iOS');`+read, emptied)
	r.wrote()
}

func TestAThrowDropsWhatWaits(t *testing.T) {
	r := start(t, settings.Write)
	const changes = `get('APP-7').summary = 'x'; get('APP-8').addComment('x'); console.log(new Issue(ctx.currentUser, 'APP', 'x'));` + "\n"
	r.throws(changes+`workflow.check(false, 'Not today')`, "Not today\nat run.js:2")
	r.throws(changes+`get('APP-3').fields.State = 'Done'`, "APP-3: ", `"Done"`, "In Review", "run.js:2")
	r.throws(changes+`get('APP-3').fields.Assignee = ctx.arguments.missing`, "undefined")
	r.throws(changes+`get('APP-3').fields['Due Date'] = 20300131`, "epoch milliseconds")
	r.throws(changes+`const loop = {}; loop.loop = loop; return loop`, "circular")
	r.throws(changes+`new Issue(ctx.currentUser, 'SHOP', 'x')`, `the new issue "x": `, demo.RequiredField)
	r.throws(`[1].forEach(async () => { get('APP-7').addComment('half'); throw new Error('Async') }); return 'ok'`, "Async")
	r.wrote()
}

func TestCatchingAFailedSendHidesNoLoss(t *testing.T) {
	r := start(t, settings.Write)
	const doomed = `const made = new Issue(null, 'SHOP', 'x'); `
	for _, sending := range []string{`made.id`, `get('APP-8').addComment('x').id`, `backlog.update_issue({ issues: 'APP-8', summary: 'x' })`} {
		r.throws(`get('APP-7').summary = 'x';`+doomed+`try { `+sending+` } catch {} return 'ok'`, demo.RequiredField, "changes to ", "APP-7")
	}
	r.wrote()
	r.gives(doomed+`try { made.id } catch {} get('APP-7').summary = 'x'; return [1]`, `[1]`)
	r.wrote(patchIssue)
}

func TestOneRefusalOfManyItemsIsToldOnce(t *testing.T) {
	r := start(t, settings.Write)
	r.Inject(demo.Fault{Method: http.MethodPatch, Status: http.StatusBadRequest, Body: `{"errors":[{"message":"Not like that","code":7}]}`})
	text := r.throws(`for (const key of ['APP-7', 'APP-8', 'APP-12']) get(key).summary = 'x'`, "Not done: update issue APP-7, update issue APP-8, update issue APP-12")
	if strings.Count(text, "Not like that") != 1 {
		t.Error(text)
	}
}

func TestAPeriodIsMillisecondsBothWays(t *testing.T) {
	r := start(t, settings.Write)
	const f = `const i = get('APP-7'), f = i.fields; `
	r.gives(f+`f.Estimation = 30 * 60 * 1000; f.Estimation *= 3; return [f.estimated_hours, i.is('Estimation', +f.Estimation), i.is('Estimation', '90m')]`, `[1.5,true,true]`)
	r.wrote(patchIssue)
	r.throws(f+`f.Estimation = 2`, "milliseconds", "'2h'")
	r.throws(f+`f.estimated_hours = f.Estimation * 2`, "0 to 10000 hours")
	r.throws(f+`i.addWorkItem({ duration: 5 * 60 * 1000 })`, "minutes")
	r.wrote()
}

func TestNewIssuesAndWhatNamesThemAreOneApproval(t *testing.T) {
	r := start(t, settings.Ask)
	app := r.answerDialogs(approvaltest.Allow)
	r.gives(`const epic = new Issue(ctx.currentUser, Project.findByKey('APP'), 'Epic'), child = new Issue({ project: 'APP', summary: 'Child' });
		epic.fields.State = 'In Progress'; epic.fields.Type = 'Request'; epic.addTag('iOS'); epic.addComment('Planned');
		epic.links['parent for'].add(child); get('APP-8').links['subtask of'].add(epic); get('APP-12').links['relates to'].add(child);
		child.links['relates to'].add(new Issue(ctx.currentUser, 'APP', 'Aside'));
		return [child.fields.State, child.fields.Type, child.fields.Priority, child.reporter, epic.links['parent for'].size, epic.comments.last().text,
			get('APP-12').links['relates to'].size, epic.project.issues.size]`, `["Open","Task","Normal","mika.tanaka",2,"Planned",1,21]`)
	r.wrote(postIssue, postIssue, postLink, postIssue, patchIssue, postComment, patchIssue, postLink, patchIssue)
	asked := app.Shown()
	if len(asked) != 1 {
		t.Fatalf("asked %d times", len(asked))
	}
	contains(t, mustJSON(t, app.Rows()), `"new":"Planned"`, `"name":"parent","new":"#1 Epic"`, `"name":"related","new":"#3 Aside"`, "In Progress")
	r.gives(`const epic = get('APP-19'); return [epic.summary, epic.fields.State, epic.fields.Type, epic.tags, epic.comments.map(String), epic.links['parent for'], get('APP-20').links['relates to'].map(String).sort()]`,
		`["Epic","In Progress","Request",["iOS"],["Planned"],["APP-8","APP-20"],["APP-12","APP-21"]]`)
}

func TestLinksCanBeRemoved(t *testing.T) {
	r := start(t, settings.Write)
	const read = `return [i.links['relates to'], i.links['parent for'], get('APP-4').links['subtask of'], get('APP-7').links['relates to']]`
	const want = `[["APP-8"],["APP-5","APP-6"],[],[]]`
	r.gives(`const i = get('APP-3'); i.links['relates to'].delete('APP-7'); i.links['parent for'].delete(get('APP-4'));`+read, want)
	r.wrote("DELETE /issues/*/relatedIssues/*", patchIssue)
	r.gives(`const i = get('APP-3');`+read, want)
}

func TestALaterErrorNamesWhatWasSent(t *testing.T) {
	r := start(t, settings.Write)
	text := r.throws(`const made = new Issue(ctx.currentUser, 'APP', 'x'); workflow.check(made.id === 'APP-19' && get('APP-19') === made);
		get('APP-7').summary = 'First'; backlog.add_issue_comment({ issue: 'APP-8', content: 'Second' });
		get('APP-12').summary = 'Never'; throw new Error('Late')`, "Late\nat run.js:3", "already reached Backlog", "create issue APP-19; update issue APP-7; comment on APP-8")
	if strings.Contains(text, "APP-12") {
		t.Error(text)
	}
	r.wrote(postIssue, patchIssue, postComment)

	r.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1, Kind: demo.DropBefore})
	r.throws(`for (const key of ['APP-7', 'APP-8', 'APP-12']) get(key).summary = 'Again'`, "may have happened", "do not repeat them: update issue APP-7; perhaps update issue APP-8", "update issue APP-12")
}

func TestEntitiesFollowWritesOfTheBuiltInTools(t *testing.T) {
	r := start(t, settings.Write)
	r.gives(`const i = get('APP-7'), before = i.comments.size;
		const report = backlog.update_issue({ issues: i, status: 'Closed', comment: 'Done' });
		i.addWorkItem({ duration: 90, description: 'Review', date: Date.UTC(2030, 0, 1) });
		return [report.result, i.fields.State, i.comments.size - before, i.comments.last().text, i.fields['Spent time'], i.comments.last().id > 0]`,
		`["done","Closed",2,"2030-01-01 +1h30m Review","1h30m",true]`)
	r.wrote(patchIssue, patchIssue, postComment)
}

func TestArticlesAreWikiPages(t *testing.T) {
	r := start(t, settings.Write)
	r.gives(`const home = Article.findById('APP/Home'), page = new Article(ctx.currentUser, home.project, 'Plan');
		page.content = 'Text'; page.parentArticle = home; home.content = ''; return [home.childArticles.size]`, `[1]`)
	r.wrote("POST /wikis", "PATCH /wikis/*")
	r.gives(`const page = Article.findById('APP/Home/Plan'); page.content += '!'; page.summary = 'Home/Next'; return [page.parentArticle.content]`, `[""]`)
	r.gives(`return Article.findById('APP/Home').childArticles.map((page) => [page.summary, page.content, page.author])`, `[["Home/Next","Text!","mika.tanaka"]]`)
}

func TestAccessSettingsHold(t *testing.T) {
	r := start(t, settings.Read)
	r.throws("const i = get('APP-7');\ni.summary = 'x'", "read-only", "run.js:2")
	r.throws(`backlog.add_issue_comment({ issue: 'APP-7', content: 'x' })`, "read-only")
	entries, err := r.Pipeline.Log().Entries(0)
	must(t, err)
	if len(entries) != 2 || entries[0].Outcome != activity.Refused || entries[1].Outcome != activity.Refused {
		t.Errorf("logged %+v", entries)
	}
	r.Allow(settings.Write, demo.AppProjectID)
	r.throws(`get('APP-7').summary = 'x'; get('SHOP-1').addComment('x')`, "Project SHOP is read-only")
	r.throws(`get('APP-7').links['relates to'].add('SHOP-1')`, "Project SHOP is read-only")
	r.Configure(func(stored *settings.Settings) { stored.DisabledTools = []string{"update_issue"} })
	r.throws(`get('APP-7').summary = 'x'`, "switched update_issue off")
	r.wrote()
}

func TestADeniedScriptCannotAskAgain(t *testing.T) {
	r := start(t, settings.Ask)
	app := r.answerDialogs(approvaltest.Deny)
	r.throws(`const made = new Issue(ctx.currentUser, 'APP', 'x'); try { made.id } catch {}
		try { made.summary = 'y' } catch (error) { console.log(error.message) }
		get('APP-7').summary = 'x'`, "denied")
	if len(app.Shown()) != 1 {
		t.Errorf("asked %d times", len(app.Shown()))
	}
	r.wrote()
}

func TestReadOnlyHintForbidsEveryWayToWrite(t *testing.T) {
	r := start(t, settings.Write)
	for _, body := range []string{
		`get('APP-7').summary = 'x'`, `new Article(null, 'APP', 'x')`, `backlog.update_issue({ issues: 'APP-7', summary: 'x' })`,
		`this.annotations.readOnlyHint = false; backlog.add_issue({ project: 'APP', summary: 'x' })`,
	} {
		r.put(files{"look.js": prelude + `exports.aiTool = { name: 'look', annotations: { readOnlyHint: true }, execute() { ` + body + ` } }`})
		r.Fails("t_look", "{}", "t_look declares readOnlyHint")
	}
	r.wrote()
}

func TestTooManyChangesSendNone(t *testing.T) {
	r := start(t, settings.Write)
	r.throws(`for (let n = 0; n < 1001; n++) get('APP-7').addComment('x')`, "1001", "1000")
	r.wrote()
}

func TestAScriptsChangesCanBeUndone(t *testing.T) {
	r := start(t, settings.Write)
	result := r.run(`get('APP-7').fields.State = 'Closed'; backlog.update_issue({ issues: 'APP-12', priority: 'Low' });
		get('APP-8').links['subtask of'].add(new Issue(null, 'APP', 'Epic'))`)
	undone, err := r.Pipeline.Undo(t.Context(), r.Caller, result.ID)
	must(t, err)
	contains(t, undone.Summary, "APP-19 stays")
	r.gives(`return [get('APP-7').fields.State, get('APP-12').is('Priority', 'Low'), get('APP-8').links['subtask of']]`, `["Open",false,[]]`)
}

func TestADeletedIssueIsNoLongerFound(t *testing.T) {
	r := start(t, settings.Write)
	r.answerDialogs(approvaltest.Allow)
	r.gives(`const { id } = new Issue(null, 'APP', 'Slip'); get(id); backlog.delete_issue({ issues: id }); return [get(id)]`, `[null]`)
}
