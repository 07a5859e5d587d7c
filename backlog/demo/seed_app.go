package demo

// app is project APP while it is being written.
type app struct {
	*seeder
	cast
	task, bug, request                                          *issueType
	inReview                                                    *status
	ios, android, backend                                       *category
	lastSprint, sprint, nextSprint, release                     *version
	customer, steps, points, found, severity, platforms, checks *customField
	source                                                      *customField
}

func (s *seeder) seedApp(people cast) {
	a := &app{seeder: s, cast: people}
	a.settings()
	epic := a.as(a.ken, 30, 10).issue(a.task, "Rework sign-in for version 2.4",
		"Sign-in causes a third of our support tickets. "+
			"This issue collects the work for 2.4.\n\n- [x] Biometric unlock\n- [ ] Sessions that survive a bad network",
		form{"assigneeId": a.ken, "priorityId": priorityHigh, "milestoneId[]": a.sprint, "startDate": a.date(-30),
			"dueDate": a.date(8), "estimatedHours": 60})
	a.as(a.ken, 28, 9).update(epic, form{"statusId": 2})
	unlock := a.as(a.ken, 28, 11).issue(a.task, "Unlock with Face ID or a fingerprint",
		"Offer biometric unlock after the first sign-in. Fall back to the passcode after three failures.",
		form{"parentIssueId": epic, "assigneeId": a.emma, "milestoneId[]": a.lastSprint, "categoryId[]": []any{a.ios, a.android},
			"estimatedHours": 16, "dueDate": a.date(-9), a.points.parameter(): 8})
	a.as(a.emma, 10, 17).update(unlock, form{"statusId": statusClosed, "resolutionId": 0, "actualHours": 18.5,
		"comment": "Merged and checked on both platforms."})
	review := a.reviewIssue(epic)
	a.backlog()
	a.pages(review)
	a.git(unlock, review)
}

func (a *app) settings() {
	p := a.as(a.ken, 200, 10).newProject(AppProject, "Mobile App",
		form{"chartEnabled": true, "subtaskingEnabled": true, "grandchildIssueEnabled": true},
		a.me, a.emma, a.diego, a.priya)
	p.teams = a.teams[:1]
	a.announce(p, activityMemberAdded, object{"users": p.members[1:], "group_project_activities": []object{}, "comment": ""})
	a.send(notification{Project: p}, a.me, reasonJoinedProject)
	a.task, a.bug, a.request = p.issueTypes[0], p.issueTypes[1], p.issueTypes[2]
	a.inReview = a.add("statuses", form{"name": CustomStatus, "color": "#868cb7"}).(*status)
	a.ios, a.android, a.backend = a.category("iOS"), a.category("Android"), a.category("Backend")
	a.as(a.ken, 32, 10)
	a.release = a.version("2.3.0", "The version in the stores", -60, -21)
	a.lastSprint = a.version("Sprint 11", "Biometric unlock", -22, -9)
	a.sprint = a.version(CurrentSprint, "Reliable sessions", -8, 5)
	a.nextSprint = a.version("Sprint 13", "", 6, 19)
	a.version("Sprint 10", "Order history", -36, -23).Archived = true

	a.customer = a.customField(fieldText, "Customer")
	a.steps = a.customField(fieldTextArea, "Steps to reproduce")
	a.steps.UseIssueType, a.steps.ApplicableIssueTypes = true, []int64{a.bug.ID}
	a.points = a.customField(fieldNumber, "Story points")
	a.points.Min, a.points.Max, a.points.Unit = new(0.0), new(100.0), "pt"
	a.found = a.customField(fieldDate, "Found on")
	a.severity = a.customField(fieldSingleList, "Severity", "Critical", "Major", "Minor")
	a.severity.Description = "Critical means that customers cannot order."
	a.platforms = a.customField(fieldMultipleList, "Platforms", "iOS", "Android", "Web")
	a.checks = a.customField(fieldCheckbox, "Release checks", "Tests", "Docs", "Security review")
	a.source = a.customField(fieldRadio, "Source", "Support", "QA", "Monitoring")
}

// reviewIssue writes APP-3 to APP-8.
func (a *app) reviewIssue(epic *issue) *issue {
	description := func(criteria ...string) string {
		return lines("## Problem", "Since 2.3.0, customers are signed out when the app returns from the background on a "+
			"slow network. They see `AUTH-401` and lose their cart.", "",
			"![image]["+ScreenshotFile+"]", "", "## Acceptance criteria", lines(criteria...), "", "## Out of scope",
			"Changing the lifetime of tokens.")
	}
	const oneRefresh, keepCart = "- [ ] Only one token refresh runs at a time", "- [ ] The cart survives a forced sign-out"
	i := a.as(a.priya, 12, 9.5).issue(a.bug, "Login fails after the app returns from the background",
		description(oneRefresh, "- [ ] A failed refresh is retried once", keepCart), form{
			"parentIssueId": epic, "categoryId[]": a.ios, "versionId[]": a.release, "dueDate": a.date(-3),
			"attachmentId[]":       a.uploaded(screenshotFile(ScreenshotFile)),
			a.customer.parameter(): "Aozora Foods", a.found.parameter(): a.date(-13), a.severity.parameter(): 2,
			a.platforms.parameter(): 1, a.source.parameter(): 1,
			a.steps.parameter(): "1. Sign in and add an item to the cart.\n2. Leave the app for 20 minutes.\n3. " +
				"Return to it on a slow network.",
		})
	a.as(a.priya, 12, 10).comment(i,
		"Support has 14 tickets about this since Monday. Here are the affected accounts and the call notes.",
		shiftJISFile(ShiftJISFile,
			"顧客番号,会社名,担当者,端末,発生回数\r\n1001,株式会社あおぞら食品,小林 直子,iPhone 15,12\r\n1002,みなと物産株式会社,中村 翔太,Pixel 8,7\r\n"+
				"1003,有限会社さくら商店,加藤 恵,iPhone SE,3\r\n1004,ひかり電機株式会社,吉田 誠,Xperia 10,5\r\n1005,北国ソフト株式会社,山本 葵,iPad,2\r\n"),
		utf16File(UTF16File, "Support call notes\r\n\r\nAozora Foods: signed out twice a day, "+
			"always on the train.\r\nみなと物産: 再ログインするとカートが空になる。\r\n"))
	a.as(a.ken, 12, 14).update(i, form{"assigneeId": a.me, "priorityId": priorityHigh,
		"comment": "Mika, please take this first. It blocks the 2.4 release."})
	a.as(a.me, 11, 9).update(i, form{"statusId": 2, "startDate": a.date(-11), "estimatedHours": 12})
	a.as(a.diego, 11, 15).comment(i, "The server sees the same refresh token twice within 200 ms. "+
		"It treats the second use as theft and revokes the session.", logFile(LogFile))
	cause := a.as(a.me, 10, 11).comment(i, "Found it. On resume, the cart and the inbox each get a 401 and each start a "+
		"refresh:\n\n```swift\nif response.status == 401 { try await session.refresh() }\n```\n\nNothing makes the second "+
		"one wait for the first.",
		binaryFile(BinaryFile, 48<<10))
	a.as(a.emma, 10, 13).update(i, form{"categoryId[]": []any{a.ios, a.android}, a.platforms.parameter(): []any{1, 2},
		"comment": "Android has the same race, but it is harder to hit."})
	a.star("commentId", cause)
	a.as(a.ken, 8, 10).update(i, form{"milestoneId[]": a.sprint, a.severity.parameter(): 1, a.points.parameter(): 5})

	child := func(hour float64, owner *user, area *category, due int, summary, description string) *issue {
		return a.as(a.me, 8, hour).issue(a.task, summary, description,
			form{"parentIssueId": i, "assigneeId": owner, "categoryId[]": area, "milestoneId[]": a.sprint,
				"dueDate": a.date(due), "estimatedHours": 4, a.points.parameter(): 2})
	}
	ios := child(11, a.me, a.ios, -4, "iOS: share one token refresh between requests",
		"Requests that get a 401 wait for the refresh that is already running.")
	android := child(11.2, a.emma, a.android, 2, "Android: share one token refresh between requests",
		"Guard the authenticator with a mutex, as on iOS.")
	child(11.4, a.diego, a.backend, 4, "Accept a refresh token twice within ten seconds",
		"Old versions of the app stay in use for months, so the server has to forgive the race.")
	a.as(a.me, 4, 16).update(ios, form{"statusId": statusClosed, "resolutionId": 0, "actualHours": 5.5})
	a.as(a.emma, 1, 10).update(android, form{"statusId": 2, "comment": "Started. The mutex is in; tests are next."})
	a.relate(i, a.as(a.priya, 7, 10).issue(a.bug, "The cart is emptied on sign-out",
		"The cart is stored with the session and is deleted with it.",
		form{"assigneeId": a.me, "milestoneId[]": a.sprint, "dueDate": a.date(-2), "estimatedHours": 3,
			a.severity.parameter(): 2, a.platforms.parameter(): []any{1, 2}, a.source.parameter(): 2}))
	a.relate(i, a.as(a.diego, 7, 15).issue(a.request, "Alert when session revocations spike",
		"We learned of APP-3 from customers. An alert at 50 revocations an hour would have fired on the first day.",
		form{"priorityId": priorityLow, "notifiedUserId[]": a.me, "categoryId[]": a.backend, "milestoneId[]": a.nextSprint,
			a.source.parameter(): 3}))

	a.as(a.diego, 7, 16).comment(i,
		"Please do not retry a failed refresh with the same token. That is exactly what trips the theft check.")
	a.as(a.ken, 6, 9).update(i, form{"comment": "Agreed with Diego. I changed the acceptance criteria.",
		"description": description(oneRefresh, "- [ ] A failed refresh is never retried with the same token",
			"- [ ] A network error does not sign the customer out", keepCart)})
	a.as(a.me, 5, 18).update(i, form{"dueDate": a.date(2),
		"comment": "The new criteria need an offline state, so I moved the due date."})
	a.as(a.priya, 4, 14).comment(i, "Test matrix attached. Only the slow network on Android still fails.",
		workbookFile(WorkbookFile, "Results", [][]string{
			{"Device", "Network", "Runs", "Failures", "備考"}, {"iPhone 15", "Wi-Fi", "20", "0", "問題なし"},
			{"iPhone 15", "3G", "20", "0", "問題なし"},
			{"Pixel 8", "Wi-Fi", "20", "0", "問題なし"}, {"Pixel 8", "3G", "20", "3", "再ログインが必要"},
		}))
	a.as(a.diego, 3, 10).comment(i, "Revocations on staging fell from 31 a day to 2 with the new iOS build.")
	a.as(a.me, 2, 17).update(i, form{"statusId": a.inReview, "actualHours": 10.5, a.checks.parameter(): 1,
		"comment": mention(a.emma) + " pull request 2 is ready for review."})
	a.watch(i, "Blocks the release")
	a.as(a.emma, 1, 11).comment(i, "Reviewed, with two comments on the pull request. The approach is right.")
	a.star("issueId", i)
	a.as(a.me, 1, 16).comment(i, "Both comments are dealt with, and there is a test with ten requests at once.")
	// Backlog sends characters that it refuses to take.
	a.as(a.priya, 0, 10).comment(i, mention(a.me)+" 40 runs on the new build and no sign-out. "+
		"Is the cart part of this issue or of APP-7?").Content += " 🎉"
	return i
}

// backlog writes APP-9 onwards.
func (a *app) backlog() {
	a.as(a.ken, 7, 16).issue(a.task, "Nightly build results", "Each nightly build and device run is reported here.",
		form{"assigneeId": a.diego, "priorityId": priorityLow})
	a.as(a.ken, 7, 17).issue(a.task, "Add a setting for partner payment methods",
		"Read the list of payment methods from the server, so that a new one needs no release.",
		form{"assigneeId": a.diego, "categoryId[]": a.backend, "milestoneId[]": a.nextSprint, "estimatedHours": 8})
	var carriedOver []*issue
	for n, row := range []struct {
		kind                 *issueType
		summary, description string
		owner                *user
		area                 *category
		sprint               *version
		status               any
		due, hours           int
	}{
		{a.bug, "Push notifications open the wrong order",
			"Tapping a delivery notice opens the newest order and not the one in the notice.", a.me, a.android, a.sprint, 2, -1, 6},
		{a.task, "Write the release notes for 2.4", "English and Japanese, at most 500 characters each.", a.me, a.ios, a.sprint,
			nil, 0, 2},
		{a.bug, "Prices are cut off at the largest text size",
			"The total in the cart shows as 12,... with accessibility text sizes.", a.emma, a.ios, a.sprint, 3, 3, 3},
		{a.request, "Reorder from the order history", "One button that puts a past order's items in the cart.", nil, a.ios,
			a.nextSprint, nil, 15, 13},
		{a.task, "Move image resizing to the CDN", "Product photos are resized on each request, which takes 300 ms.", a.diego,
			a.backend, a.sprint, a.inReview, 4, 10},
		{a.bug, "Search ignores half-width katakana", "Searching for ｺｰﾋｰ finds nothing, while コーヒー finds 31 products.", a.diego,
			a.backend, a.sprint, statusClosed, -2, 4},
		{a.task, "Test the checkout on tablets", "Both orientations, and split view on iPad.", a.priya, a.ios, a.sprint, 2, -1, 8},
		{a.request, "Dark mode for the receipt screen", "It is the last screen that stays white.", a.me, a.android, a.nextSprint,
			nil, 12, 5},
	} {
		params := form{"categoryId[]": row.area, "milestoneId[]": row.sprint, "dueDate": a.date(row.due),
			"estimatedHours": row.hours, a.points.parameter(): (row.hours + 1) / 2}
		if row.owner != nil {
			params["assigneeId"] = row.owner
		}
		if row.kind == a.bug {
			params[a.severity.parameter()], params[a.found.parameter()] = 3, a.date(-7-n)
		}
		i := a.as(a.ken, 6-n/2, 10+float64(n)).issue(row.kind, row.summary, row.description, params)
		if row.status != nil {
			a.as(row.owner, n%2, 9+float64(n)).update(i, form{"statusId": row.status, "actualHours": float64(row.hours) / 2})
		} else if row.sprint == a.nextSprint {
			carriedOver = append(carriedOver, i)
		}
	}
	a.as(a.me, 2, 9).watch(a.issueNamed("APP-15"), "")
	a.as(a.ken, 1, 18)
	a.lowerPriorities(carriedOver)
}

// lowerPriorities is a bulk update, which is one activity for all its issues.
func (a *app) lowerPriorities(issues []*issue) {
	before := len(a.activities)
	links := convert(issues, func(i *issue) object {
		a.update(i, form{"priorityId": priorityLow})
		return object{"id": i.ID, "key_id": i.KeyID, "title": i.Summary}
	})
	a.activities = a.activities[:before]
	a.announce(a.project, activityBulkUpdate, object{
		"tx_id": 1, "comment": object{"content": ""}, "link": links,
		"changes": []object{{"field": "priority", "new_value": "Low", "type": "standard"}},
	})
}
