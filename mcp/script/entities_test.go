package script

import (
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

func TestIssuesReadAsInYouTrack(t *testing.T) {
	r := start(t, settings.Read)
	r.gives(`const i = get('ａｐｐ－３');
		return [i, i.numberInProject, i.project, i.project.name, i.fields.State, i.fields.State.isResolved, i.resolved, i.fields.Type.name,
			i.fields.Assignee, i.fields.Assignee === ctx.currentUser, i.fields['Fix versions'], i.fields.Resolution, typeof i.fields.Nope,
			i.url.endsWith('/view/APP-3'), i === get(i.url), i.created < i.updated, i.attachments.size, i.isVisibleTo(ctx.currentUser)]`,
		`["APP-3",3,"APP","Mobile App","In Review",false,null,"Bug","mika.tanaka",true,["Sprint 12"],null,"undefined",true,true,true,6,true]`)
	r.gives(`const i = get('APP-2'), f = i.fields;
		return [i.isResolved, i.resolved === i.updated, f.Resolution, i.tags, f.Subsystem, i.hasTag('ios'), i.hasTag('nope'), f['Story points'], f.story_points,
			f.Estimation, f['Spent time'].getHours(), f['Spent time'].getMinutes(), f.actual_hours, f.Customer, f.Platforms, f.状態,
			dateTime.format(f['Due Date'], 'HH:mm'), f['Start Date'], i.is('State', '完了'), Object.keys(f).includes('Severity')]`,
		`[true,true,"Fixed",["iOS","Android"],"iOS",true,false,8,8,"16h",18,30,18.5,null,[],"Closed","12:00",null,true,true]`)
	r.gives(`return [get('APP-999'), get('HR-1'), get('no key'), Project.findByKey('NOPE'), User.findByLogin('nobody'), Article.findById(1), Article.findById('APP/Nope')]`,
		`[null,null,null,null,null,null,null]`)
	r.throws(`get(undefined)`, "must be a string", "run.js:1")
	r.wrote()
}

func TestLinksAndComments(t *testing.T) {
	r := start(t, settings.Read)
	r.gives(`const { links, comments } = get('APP-3');
		return [links['subtask of'], links['parent for'], links['relates to'].map(String).sort(), typeof links['depends on'], get('APP-1').links['subtask of'].first(),
			comments.every((c) => c.text !== ''), comments.first().created < comments.last().created, /view\/APP-3#comment-\d+$/.test(comments.last().url)]`,
		`[["APP-1"],["APP-4","APP-5","APP-6"],["APP-7","APP-8"],"undefined",null,true,true,true]`)
	r.gives(`const c = get('APP-9').comments; return [c.size, new Set(c.map((x) => x.id)).size]`, `[260,260]`)
}

func TestSetsArePagedOnDemand(t *testing.T) {
	r := startWith(t, settings.Read, demo.Options{Bulk: 250})
	pages := func() (count int) {
		for _, request := range r.Requests() {
			if request.Path == "/issues" {
				count++
			}
		}
		r.ResetRequests()
		return count
	}
	r.gives(`const s = Project.findByKey('BULK').issues; return [s.size, s.isEmpty(), s.get(99) !== null, s.slice(0, 3).length, s.find(() => true) === s.first()]`, `[250,false,true,3,true]`)
	if got := pages(); got != 1 {
		t.Errorf("read %d pages for the first 100", got)
	}
	r.gives(`const s = Project.findByKey('BULK').issues; let n = 0; s.forEach(() => n++); const it = s.entries();
		return [n, new Set(s).size, s.get(250), typeof s.find(() => false), it.next().value === s.first(), s.has(s.last())]`, `[250,250,null,"undefined",true,true]`)
	if got := pages(); got != 3 {
		t.Errorf("read %d pages for 250", got)
	}
}

func TestProjectsUsersAndArticles(t *testing.T) {
	r := start(t, settings.Read)
	r.gives(`const p = Project.findByName('mobile app'), me = ctx.currentUser, state = p.findFieldByName('State');
		return [p.key, p.shortName, p.isArchived, state.values, state.findValueByName('処理中'), state.findValueByName('x'), p.findFieldByName('Severity').values,
			p.findFieldByName('x'), p.fields.has(state), p.users.size, Project.all.has(p), state.findValueByName('In Review') === get('APP-3').fields.State,
			me.fullName, me === User.current, me.timeZoneId, me.language.length, User.findByLogin('KEN.SATO').visibleName, User.findUniqueByEmail(me.email) === me,
			me.hasPermission('UPDATE_ISSUE', p), me.hasPermission('UPDATE_PROJECT', p), User.findByLogin('ken.sato').hasPermission('UPDATE_PROJECT')]`,
		`["APP","APP",false,["Open","In Progress","Resolved","In Review","Closed"],"In Progress",null,["Critical","Major","Minor"],
			null,true,5,true,true,"Mika Tanaka",true,"Asia/Tokyo",2,"Ken Sato",true,true,false,true]`)
	r.throws(`User.findByLogin('`+demo.TwinName+`')`, "fits 2 users")
	r.gives(`const home = Project.findByKey('APP').articles.find((a) => a.summary === 'Home');
		return [home.content.length > 0, home === Article.findById(home.url), home === Article.findById('APP/Home'), home.project, home.parentArticle]`, `[true,true,true,"APP",null]`)
}

func TestHiddenProjectsStayHidden(t *testing.T) {
	r := start(t, settings.Write)
	r.Allow(settings.Hidden, demo.SecretProjectID)
	ids := mustJSON(t, []int{demo.SecretIssueID, demo.SecretWikiID})
	r.gives(`const [issue, wiki] = `+ids+`;
		return [get('SECRET-1'), get(issue), Project.findByKey('SECRET'), Article.findById(wiki), Article.findById('SECRET/Home'),
			Project.all.some((p) => p.key === 'SECRET'), get('APP-10').links['relates to'].some((i) => i.id === 'SECRET-1')]`,
		`[null,null,null,null,null,false,false]`)
	r.gives(`try { backlog.get_issue({ issue: 'SECRET-1' }) } catch (error) { return [error.code] }`, `["not_found"]`)
	if text := r.throws(`new Issue(ctx.currentUser, 'SECRET', 'x')`, "there is no SECRET"); strings.Contains(text, demo.SecretMarker) {
		t.Error(text)
	}
	r.wrote()
}

func TestWhatBacklogLacksIsNamed(t *testing.T) {
	r := start(t, settings.Write)
	for body, wanted := range map[string][]string{
		`get('APP-3').applyCommand('Fixed')`:                         {"Issue.applyCommand is not supported", "issue.fields"},
		`entities.UserGroup.findByName('x')`:                         {"entities.UserGroup.findByName is not supported", "project.users"},
		`Project.findByKey('APP').leader`:                            {"Project.leader is not supported"},
		`get('APP-3').addComment('x', User.findByLogin('ken.sato'))`: {"as another user is not supported"},
		`require('fs')`:                       {"require('fs') is not supported"},
		`get('APP-3').created = 1`:            {"Issue.created cannot be changed"},
		`get('APP-3').stat = 1`:               {"no property stat"},
		`get('APP-3').fields.Stat = 'Closed'`: {"no field 'Stat'", "State, Assignee"},
		`get('APP-3').comments.length`:        {"A Set has size"},
		`backlog.getIssue({})`:                {"no built-in tool getIssue", "get_issue"},
	} {
		r.throws(body, append(wanted, "at run.js:1")...)
	}
	r.wrote()
}

func TestDateTimeUsesTheSpacesZone(t *testing.T) {
	r := start(t, settings.Read)
	moment := mustJSON(t, time.Date(2027, 1, 31, 16, 5, 0, 0, time.UTC).UnixMilli())
	r.gives(`const t = `+moment+`, p = dateTime.toPeriod('1w 2d 3h 4m');
		return [dateTime.format(t), dateTime.format(new Date(t), "EEE d MMM h:mm a", 'UTC'), dateTime.parse('2027/2/1 1:05') - t, dateTime.parse('31.01.2027 16:05', ['yyyy', 'dd.MM.yyyy HH:mm'], 'UTC') - t,
			dateTime.after(t, '1d1h') - t, t - dateTime.before(t, 1500), p.getWeeks(), p.getMinutes(), dateTime.toPeriod(5400000)]`,
		`["2027-02-01 01:05","Sun 31 Jan 4:05 PM",0,0,90000000,1500,1,4,"1h30m"]`)
	r.throws(`dateTime.parse('01/02/2027')`, "ambiguous", "run.js:1")
	r.throws(`dateTime.format(0, 'yyyy', 'Mars/Olympus')`, "not a time zone")
	r.throws(`dateTime.after(0, 'soon')`, "not a duration")
}
