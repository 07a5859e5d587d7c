package script

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

func TestAnyValueCanBeReturned(t *testing.T) {
	r := start(t, settings.Read)
	for body, want := range map[string]string{
		``: ``, `return null`: ``, `return 'a "b" <c>'`: `a "b" <c>`, `return 0`: `0`, `return false`: `false`, `return [1, undefined]`: `[1,null]`,
		`return { error: 'x<y' }`: `{"error":"x<y"}`, `return Promise.resolve(1).then((n) => n + 1)`: `2`, `return get('APP-3')`: `APP-3`,
		`return [new Set([1]), new Map([['a', 2n]])]`: `[[1],{"a":"2"}]`,
	} {
		if result := r.run(body); result.IsError || result.Text != want {
			t.Errorf("%s gave %q, want %q", body, result.Text, want)
		}
	}
	contains(t, r.run(`return '長'.repeat(100000)`).Text, "too large")
	r.throws(`return 'x'.repeat(3e6)`, "Return less")
	r.throws(`return new Promise(() => {})`, "never settles")
	r.throws("return (async () => {\nawait 1; null.x })()", "TypeError", "run.js:2")
	r.throws("[1].forEach(async () => {\nthrow new Error('Half') }); return 'ok'", "Half\nat run.js:2")
	r.gives(`const failed = Promise.reject(1); return (async () => { await 0; try { await failed } catch { return [2] } })()`, `[2]`)
	r.throws(`throw 'two\nlines'`, "two\nlines")
}

func TestErrorsGiveTheFileAndLine(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"lib/help.js": "const data = require('../data.json');\r\nexports.fail = () => {\r\n  throw new Error(data.why);\r\n};", "data.json": "\ufeff{\"why\": \"理由\"}"})
	result := r.run(`console.log('a', { b: 1 }); console.warn('c'); require('./lib/help').fail()`)
	if result.Text != "理由\nat lib/help.js:3" || strings.Join(result.Console, "|") != `a {"b":1}|warning: c` {
		t.Errorf("got %q, console %q", result.Text, result.Console)
	}
}

func TestArgumentsAreFittedToTheSchema(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"echo.js": `exports.aiTool = { name: 'echo', execute: (ctx) => ctx.arguments, inputSchema: { required: ['n'], properties: {
		n: { type: 'integer', maximum: 99 }, tags: { type: 'array', items: { type: 'string' } }, mode: { enum: ['fast', 'slow'], default: 'slow' } } } }`})
	sameJSON(t, r.OK("t_echo", `{"n":"２０","tags":"a","mode":""}`), `{"n":20,"tags":["a"],"mode":"slow"}`)
	sameJSON(t, r.OK("t_echo", `{"n":1,"tags":"[\"a\",\"b\"]","mode":"FAST"}`), `{"n":1,"tags":["a","b"],"mode":"fast"}`)
	r.Fails("t_echo", `{}`, "missing property 'n'")
	r.Fails("t_echo", `{"n":100}`, "n: maximum")
	r.Fails("t_echo", `{"n":1,"tag":"a"}`, `"tag" is unknown`, "mode, n, tags")

	r.put(files{"echo.js": `exports.aiTool = { name: 'echo', execute() {}, inputSchema: { required: ['a'], properties: { a: { type: ['string', 'array'], items: {} } } } }`})
	for _, blank := range []string{`""`, `"　"`, `[]`, `null`} {
		r.Fails("t_echo", `{"a":`+blank+`}`, "a is required, and it is empty")
	}
	r.put(files{"echo.js": simpleTool("echo")})
	r.Fails("t_echo", `{"a":1}`, `"a" is unknown`)
}

func TestBuiltInToolsTakeAScriptsValues(t *testing.T) {
	r := start(t, settings.Write)
	r.gives(`backlog.update_issue({ issues: new Set(['APP-7']), start_date: new Date('2030-01-30'), due_date: Date.UTC(2030, 0, 30, 16), notify: [],
			custom_fields: { 'Found on': new Date('2030-02-01') } });
		const f = get('APP-7').fields, found = backlog.get_issues({ due_date: f['Due Date'], fields: [] });
		return [found.total, ...['Start Date', 'Due Date', 'Found on'].map((name) => dateTime.format(f[name], 'MM-dd'))]`, `[1,"01-30","01-31","02-01"]`)
	for _, none := range []string{`[]`, `new Set()`, `[get('APP-999')]`, `get('APP-7').links['parent for']`} {
		r.throws(`backlog.get_issues({ issues: `+none+` })`, "issues is an empty list")
	}
}

func TestTheTextNullIsNotAValue(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"echo.js": `exports.aiTool = { name: 'echo', annotations: { readOnlyHint: true }, execute: (ctx) => ctx.arguments,
		inputSchema: { properties: { a: { type: 'string' }, n: { type: 'integer' }, kind: { enum: ['null', 'text'] } } } }`})
	sameJSON(t, r.OK("t_echo", `{"a":"null","n":"undefined","kind":"null"}`), `{"kind":"null"}`)
}

func TestWhatWouldBeWrongSaysWhy(t *testing.T) {
	r := start(t, settings.Read)
	r.throws(`dateTime.after(0, '1M')`, "could mean months")
	r.gives(`return [(12).toLocaleString(), dateTime.after(0, '1H1M'), ctx.currentUser.hasPermission('READ_ISSUE', 'APP')]`, `["12",3660000,true]`)
	r.throws(`ctx.currentUser.hasPermission('READ_ISSUE', 'NOPE')`, "there is no NOPE")
	text := r.throws(`User.findByLogin('`+demo.TwinName+`')`, "Use a login: ")
	logins, _, _ := strings.Cut(strings.SplitAfter(text, "login: ")[1], ".\n")
	r.gives(`return [new Set('`+logins+`'.split(', ').map((login) => User.findByLogin(login)).filter(Boolean)).size]`, `[2]`)
}

func TestAScriptSeesNothingOfTheComputer(t *testing.T) {
	r := start(t, settings.Read)
	r.gives(`return [typeof process, typeof XMLHttpRequest, typeof Buffer, typeof globalThis.require]`, `["undefined","undefined","undefined","undefined"]`)
	r.throws(`require('../../settings.json')`, "outside the package")
	r.throws(`require('native')`, "not supported")
	r.throws(`fetch('x')`, "/http")
	if text := r.run(`return [ctx, ctx.currentUser, backlog.get_myself()]`).Text; strings.Contains(text, demo.APIKey) || !strings.Contains(text, demo.MyName) {
		t.Error(text)
	}
}

func TestWaitingForBacklogIsNotTheScriptsOwnTime(t *testing.T) {
	r := start(t, settings.Read)
	r.library.runner.TimeLimit = 3 * time.Second
	r.Inject(demo.Fault{Path: "/issues/APP-3", Kind: demo.Hook, Before: func() { time.Sleep(3200 * time.Millisecond) }})
	r.gives(`return [get('APP-3')]`, `["APP-3"]`)
}

func TestACancelledCallEndsItsScript(t *testing.T) {
	r := start(t, settings.Write)
	r.put(files{"run.js": prelude + `exports.aiTool = { name: 'run', execute() { get('APP-7').summary = 'x'; get('APP-1'); for (;;); } }`})
	ctx, cancel := context.WithCancel(t.Context())
	r.Inject(demo.Fault{Path: "/issues/APP-1", Kind: demo.Hook, Before: cancel})
	if result := r.Pipeline.Call(ctx, r.Caller, "t_run", nil); !errors.Is(result.Err, context.Canceled) {
		t.Errorf("got %q", result.Text)
	}
	r.wrote()
}

func TestSettings(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"settings.json": `{"required": ["team"], "properties": {"team": {"type": "string"}, "days": {"type": "integer", "default": 7, "minimum": 1},
		"loud": {"type": "boolean"}, "token": {"type": "string", "format": "secret"}}}`})
	r.throws(`return 1`, "needs its setting team", "tools set t team=")
	must(t, r.library.SetValues("t", map[string]string{"team": "開発", "loud": "TRUE"}))
	r.gives(`return ctx.settings`, `{"team":"開発","days":7,"loud":true}`)
	if err := r.library.SetValues("t", map[string]string{"team": "x", "days": "0"}); err == nil {
		t.Error("a value below the minimum was saved")
	}
	must(t, r.library.SetValues("t", map[string]string{"days": " ３０", "loud": ""}))
	r.gives(`return ctx.settings`, `{"team":"開発","days":30}`)
}

const extensions = `{"entityTypeExtensions": [
	{"entityType": "AppGlobalStorage", "properties": {"count": {"type": "integer"}, "notes": {"type": "string"}}},
	{"entityType": "Issue", "properties": {"ticket": {"type": "string"}, "owner": {"type": "User"}, "blockers": {"type": "Issue", "multi": true}}}]}`

func TestExtensionProperties(t *testing.T) {
	r := start(t, settings.Write)
	r.put(files{"entity-extensions.json": extensions})
	const read = `const p = get('APP-3').extensionProperties; return [p.ticket, p.owner, p.blockers, Issue.findByExtensionProperties({ ticket: 'T-1' }), Issue.findByExtensionProperties({ owner: ctx.currentUser })]`
	r.gives(read, `[null,null,[],[],[]]`)
	r.throws(`get('APP-3').extensionProperties.ticket = 'T-1'; throw 'no'`)
	r.gives(read, `[null,null,[],[],[]]`)
	r.run(`const p = get('APP-3').extensionProperties, made = new Issue(null, 'APP', 'x');
		p.ticket = made.extensionProperties.ticket = 'T-1'; p.owner = ctx.currentUser; p.blockers.add(get('SECRET-1')); p.blockers.add(made)`)
	r.gives(read, `["T-1","mika.tanaka",["SECRET-1","APP-19"],["APP-3","APP-19"],["APP-3"]]`)
	r.wrote(postIssue)

	r.Allow(settings.Hidden, demo.SecretProjectID)
	r.gives(`get('APP-3').extensionProperties.ticket = null;`+read, `[null,"mika.tanaka",["APP-19"],["APP-19"],["APP-3"]]`)
	r.throws(`get('APP-3').extensionProperties.tiket = 'x'`, "declares no property tiket")
	r.throws(`ctx.globalStorage.extensionProperties.count = '1'`, "type integer")
	r.throws(`get('APP-7').summary = 'x'; ctx.globalStorage.extensionProperties.notes = '長'.repeat(1.5e6)`, "limit of 4 MB")
	r.wrote()

	other := r.AddSpace(demo.Options{})
	r.put(files{"run.js": prelude + `exports.aiTool = { name: 'run', execute(ctx) { ` + read + ` } }`})
	sameJSON(t, r.OK("t_run", map[string]string{"space": other.URL}), `[null,null,[],[],[]]`)
}

func TestConcurrentCallsLoseNoProperty(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"entity-extensions.json": extensions, "count.js": `exports.aiTool = { name: 'count', execute: (ctx) => ++ctx.globalStorage.extensionProperties.count }`})
	var calls sync.WaitGroup
	for range 12 {
		calls.Go(func() { r.Call("t_count", "{}") })
	}
	calls.Wait()
	sameJSON(t, r.OK("t_count", "{}"), "13")
}
