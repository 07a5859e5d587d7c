package script

import (
	"strings"
	"testing"

	"backlog-mcp/settings"
)

const (
	everyEntity = " isNew becomesRemoved extensionProperties required becomes is was isChanged oldValue canBeReadBy canBeWrittenBy"
	visibility  = " permittedGroup permittedGroups permittedUsers"
	fileMembers = " name size extension mimeType charset author created fileUrl isRemoved metaData"
)

// youTrackMembers are the names that YouTrack's API declares, by an expression that gives such an entity.
var youTrackMembers = map[string]string{
	`get('APP-3')`: `State Priority Type Assignee Estimation addAttachment addComment addTag addWorkItem afterMinutes applyCommand
		attachments becomesReported becomesResolved becomesUnresolved boards channel clearAttachments comments copy created customerGroups
		description draftId duplicateRoot editedComments editedWorkItems externalId externalUrl fields ganttCharts hasTag id isReported
		isResolved isStarred isUsingMarkdown isVisibleTo links mentionedInIssueComments mentionedInIssues numberInProject pauseSLA
		pinnedComments pluggedAttributes project pullRequests removeTag renderMarkup reporter resolved resumeSLA setDefaultFieldValues sprints
		summary tag tags unauthenticatedReporter untag updated updatedBy url vcsChanges voters votes watchers wikify workItems` +
		everyEntity + visibility,
	`get('APP-3').fields`:              `required becomes is was isChanged oldValue canBeReadBy canBeWrittenBy`,
	`get('APP-3').attachments.first()`: `base64Content content delete issue updated` + fileMembers + everyEntity + visibility,
	`get('APP-3').comments.first()`: `addAttachment attachments author created delete deleted isPinned isUsingMarkdown isVisibleTo
		issue text updated updatedBy url` + everyEntity + visibility,
	`get('APP-3').addWorkItem({ duration: 5 })`: `attributes author created creator date delete description duration isUsingMarkdown
		type updated` + everyEntity,
	`get('APP-3').State`: `assembleDate backgroundColor colorIndex description foregroundColor isArchived isReleased isResolved name ordinal
		owner presentation releaseDate startDate` + everyEntity,
	`get('APP-3').tags.first()`: `canBeUsedForArticle canBeUsedForIssue name owner permittedReadUserGroups permittedReadUsers
		permittedTagUserGroups permittedTagUsers permittedUpdateUserGroups permittedUpdateUsers shareGroup updateShareGroup`,
	`get('APP-3').tags`: `add added clear delete entries find first forEach get has isChanged isEmpty isNotEmpty last removed size values`,
	`get('APP-3').project`: `articles changesProcessors defaultVisibilityGroup description fields findFieldByName
		findWorkItemAttributeByName iconUrl intervalToWorkingMinutes isAgent isArchived isTimeTrackingEnabled issues key leader name newDraft
		notificationEmail projectType sharedChangesProcessors shortName team workItemAttributes` + everyEntity,
	`get('APP-3').project.team`: `description isAllUsersGroup isAutoJoin name notifyAllUsers users` + everyEntity,
	`get('APP-3').project.findFieldByName('Estimation')`: `becomesInvisibleInIssue becomesVisibleInIssue createValue defaultUsers
		defaultValues findValueByLogin findValueByName findValueByOrdinal getBackgroundColor getForegroundColor getPossibleValuesForIssue
		getValuePresentation isValuePermittedInIssue isVisibleInIssue localizedName name nullValueText typeName values valuesCondition` +
		everyEntity,
	`ctx.currentUser`: `attributes avatarUrl canLinkIssue canUnvoteIssue canVoteIssue email firstDayOfWeeks fullName getSharedTag getTag
		groups hasPermission hasRole isBanned isEmailVerified isInGroup isOnline isSystem isVotedForIssue isWatchingIssue language login
		notify notifyOnCase pinnedSavedQueries registered ringId sendJabber sendMail teams timeZoneId type unvoteIssue unwatchArticle
		unwatchIssue visibleName voteIssue watchArticle watchIssue` + everyEntity,
	`get('APP-3').project.articles.first()`: `addAttachment addComment addTag attachments author childArticles comments content created
		description editedComments hasTag id isStarred numberInProject parentArticle permittedGroups permittedUsers pinnedComments project
		removeTag summary tags updated updatedBy url` + everyEntity,
	`Issue`:                    `action createDraft createSharedDraft findByExtensionProperties findById onChange onSchedule sla stateMachine`,
	`Article`:                  `action createDraft findByExtensionProperties findById onChange`,
	`User`:                     `current fieldType findByEmail findByExtensionProperties findByLogin findUniqueByEmail`,
	`Project`:                  `findByExtensionProperties findByKey findByName`,
	`entities.IssueComment`:    `action findByExtensionProperties`,
	`entities.IssueAttachment`: `action findByExtensionProperties`,
	`entities.State`:           `dateTimeType dateType fieldType findByExtensionProperties floatType integerType periodType stringType textType`,
}

func TestNoMemberOfYouTracksIsSilentlyUndefined(t *testing.T) {
	r := start(t, settings.Write)
	script := `const silent = []; function check(label, entity, names) {
		for (const name of names) {
			try {
				if (entity[name] === undefined) silent.push(label + '.' + name);
			} catch (error) {
				if (!/ is not supported\. \w/.test(error.message)) silent.push(label + '.' + name + ': ' + error.message);
			}
		}
	}`
	for entity, names := range youTrackMembers {
		script += "\ncheck(" + mustJSON(t, entity) + ", " + entity + ", " + mustJSON(t, strings.Fields(names)) + ");"
	}
	r.gives(script+"return silent", `[]`)
}

func TestFieldsAreAlsoPropertiesOfTheIssue(t *testing.T) {
	r := start(t, settings.Write)
	r.gives(`const i = get('APP-3'), file = i.attachments.first();
		return [i.State === i.fields.State, i.Priority, i.Assignee.fullName, i.Type, i['Story points'], typeof i.Colour,
			i.fields.canBeReadBy('State', ctx.currentUser), i.canBeWrittenBy('State'), i.project.findFieldByName('State').typeName,
			file.extension, file.author instanceof User, file.created >= i.created, i.attachments.has(file)]`,
		`[true,"High","Mika Tanaka","Bug",5,"undefined",true,true,"state[1]","png",true,true,true]`)
	r.gives(`get('APP-7').State = 'In Progress'; return [get('APP-7').fields.State]`, `["In Progress"]`)
	r.wrote(patchIssue)
}

func TestResolvedIsWhenTheIssueWasResolved(t *testing.T) {
	r := start(t, settings.Write)
	history, _ := r.Issue("APP-4")
	var want int64
	for _, comment := range history.Comments {
		for _, change := range comment.Changes {
			if want == 0 && change.Field == "status" && (change.NewID == "3" || change.NewID == "4") {
				want = comment.At.UnixMilli()
			}
		}
	}
	r.OK("add_issue_comment", `{"issue":"APP-4","content":"A late remark"}`)
	r.gives(`return [get('APP-4').resolved, get('APP-4').updated > get('APP-4').resolved, get('APP-3').resolved]`,
		mustJSON(t, []any{want, true, nil}))
}

func TestLocales(t *testing.T) {
	r := start(t, settings.Read)
	// The space is in Tokyo. The texts are those that Node.js gives.
	for call, want := range map[string]string{
		`(1234567.8915).toLocaleString('ja-JP')`:                                                "1,234,567.892",
		`(1500).toLocaleString('ja-JP', { style: 'currency', currency: 'JPY' })`:                "￥1,500",
		`(0.256).toLocaleString('en-US', { style: 'percent' })`:                                 "26%",
		`(-1.005).toLocaleString('en', { maximumFractionDigits: 2 })`:                           "-1.01",
		`date.toLocaleString('ja-JP')`:                                                          "2027/1/5 9:05:03",
		`date.toLocaleString('en-US', { timeZone: 'UTC' })`:                                     "1/5/2027, 12:05:03 AM",
		`date.toLocaleDateString('en-GB')`:                                                      "05/01/2027",
		`date.toLocaleDateString('ja', { dateStyle: 'full' })`:                                  "2027年1月5日火曜日",
		`date.toLocaleDateString('ja', { month: 'numeric', day: 'numeric', weekday: 'short' })`: "1/5(火)",
		`date.toLocaleString('en', { dateStyle: 'long', timeStyle: 'short' })`:                  "January 5, 2027 at 9:05 AM",
		`date.toLocaleTimeString('ja', { hour: '2-digit', minute: '2-digit' })`:                 "09:05",
	} {
		if got := r.run(`const date = new Date(Date.UTC(2027, 0, 5, 0, 5, 3)); return ` + call).Text; got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
	r.throws(`(1).toLocaleString('de-DE')`, "de-DE is not supported", "ja-JP")
	r.throws(`new Date().toLocaleString('ja', { era: 'long' })`, "era: long is not supported", "date-time")
}

func TestAddWarnsOfRulesAndOfClientsThatWouldDropATool(t *testing.T) {
	r := start(t, settings.Read)
	added, err := r.library.Add(t.Context(), writeFiles(t, t.TempDir(), files{
		"manifest.json": `{"name":"t"}`,
		"change.js":     prelude + `exports.rule = new entities.Issue.onChange({ requirements: { S: { type: entities.State.fieldType } } })`,
		"remind.js":     prelude + `exports.rule = Issue.onSchedule({})`,
		"tool.js": `exports.aiTool = { name: 'x'.repeat(61), execute() {},
			inputSchema: { properties: { id: { anyOf: [{ type: 'string' }, { type: 'number' }] } } } }`,
	}))
	must(t, err)
	sameJSON(t, mustJSON(t, []any{added.Rules, added.Problems}), `[["change.js","remind.js"],null]`)
	contains(t, strings.Join(added.Warnings, "\n"), "Cursor and Kiro drop", "63 characters", "Gemini", "anyOf in the argument id")
}

func TestPackagesAreLeftUnwatchedWhereAWatchWouldBlockARename(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"lib/deep/a.js": ""})
	watched, unwatched := r.library.foldersToWatch(false)
	if len(watched) != 0 || unwatched != 3 {
		t.Errorf("watched %v, and left %d", watched, unwatched)
	}
}
