package demo

func (a *app) pages(review *issue) {
	a.as(a.ken, 190, 11).wiki("Home", lines("# Mobile App", "", "The ordering app for iOS and Android.", "",
		"- [[Development/Release checklist]]", "- [[Meetings/Sprint 11 retrospective]]", "",
		"Sprints last two weeks. Stand-up is at 10:00, Tokyo time."))
	steps := lines("# Release checklist", "", "## Before the release", "1. Close or move every issue of the sprint.",
		"2. Run the device tests.", "3. Write the release notes.",
		"", "## On the day", "1. Tag the commit.", "2. Submit to both stores.")
	release := a.as(a.me, 90, 15).wiki("[process] Development/Release checklist", steps,
		textFile("store-text.txt", "Hoshi: order your usual in two taps.\n"))
	steps += "\n3. Roll out to 10% of customers first."
	a.as(a.emma, 20, 14).editWiki(release, steps)
	a.star("wikiId", release)
	a.as(a.me, 1, 14).editWiki(release, steps+"\n\n## Rolling back\nHalt the rollout if crashes pass 0.5% of sessions, "+
		"and tell Support.")
	a.as(a.diego, 15, 10).editWiki(a.wiki("Scratch", "To do"), "")
	a.as(a.priya, 9, 17).wiki("[meeting] Meetings/Sprint 11 retrospective",
		lines("# Sprint 11 retrospective", "", "| Keep | Problem | Try |", "| --- | --- | --- |",
			"| Pairing on reviews | Customers found the sign-out bug first | Test on a slow network |"))

	a.as(a.ken, 120, 10).document(HandbookDocumentID, "", "📘", "Team handbook",
		"# Team handbook\n\nHow the mobile team works.\n\n## Reviews\n\nEvery pull request gets one review within a "+
			"working day.\n\n## On call\n\nThe rota changes on Monday.")
	design := a.as(a.me, 9, 14).document(DesignDocumentID, HandbookDocumentID, "🔑", "Session refresh design", lines(
		"# Session refresh design", "", "## Goal {#goal}", "",
		"A customer stays signed in however many requests fail at once (APP-3).", "", "## Design {#design}", "",
		"The first request that gets a 401 starts the refresh. The others wait for its result.", "", "## Open questions", "",
		"- How long do we wait when the device is offline?"))
	a.decorateDocument(design, "design", textFile("sequence.txt",
		"cart  -> session: refresh\ninbox -> session: wait\nsession -> server: POST /token\n"))
	question := a.as(a.diego, 2, 11).commentOnDocument(design, nil, "What happens to the waiting requests if the refresh fails?",
		a.me)
	a.as(a.me, 2, 13).commentOnDocument(design, question, "They all fail with the same error, and none is retried.")
	a.as(a.emma, 60, 10).document("", HandbookDocumentID, "", "Onboarding",
		"# Onboarding\n\n1. Ask Ken for access to the stores.\n2. Build the app.\n3. Fix a Minor bug in your first week.")
	draft := a.as(a.ken, 50, 10).document("", "", "", "Old roadmap", "Replaced by the sprint milestones.")
	a.as(a.ken, 40, 10).do("DELETE", "/documents/"+draft.ID, nil)

	a.as(a.emma, 25, 13).share("/", textFile("README.txt", "Specifications are in specs. Keep drafts in Documents.\n"))
	specs := a.directory("specs")
	a.share(specs, screenshotFile("sign-in screen.png"))
	codes := a.share(specs, textFile("error-codes.csv", "code,meaning\nAUTH-401,Session expired\nCART-409,Item out of stock\n"))
	a.do("POST", "/issues/"+review.IssueKey+"/sharedFiles", form{"fileId[]": codes})
}

func (a *app) git(unlock, review *issue) {
	repo := a.as(a.ken, 199, 10).repository(Repository, "The iOS and Android apps")
	a.repository("api-server", "The ordering API")

	merged := a.as(a.emma, 12, 16).pullRequest(repo, "APP-2/biometric-unlock", "Add biometric unlock",
		"Adds the prompt and a setting to turn it off.", form{"issueId": unlock, "assigneeId": a.me})
	a.as(a.me, 11, 10).review(merged, "Looks good.")
	a.as(a.emma, 10, 16).finish(merged, true)

	a.as(a.me, 2, 16).push(repo, "APP-3/single-refresh", "APP-3 Share one refresh between requests",
		"APP-3 Keep the session when offline")
	open := a.as(a.me, 2, 16.5).pullRequest(repo, "APP-3/single-refresh", "Run one token refresh at a time",
		lines("Fixes APP-3.", "", "- Requests wait for the refresh that is running.", "- A network error keeps the session.", "",
			"The cart is not handled here."),
		form{"issueId": review, "assigneeId": a.emma,
			"attachmentId[]": a.uploaded(textFile("test-output.txt", "SessionTests: 18 passed, 0 failed\n"))})
	a.as(a.emma, 1, 10.5).reviewLine(open, "ios/Session/TokenStore.swift", 42,
		"The task is not cleared when the refresh throws, so every later request gets the old error.")
	a.as(a.emma, 1, 10.7).reviewLine(open, "ios/Tests/SessionTests.swift", 17, "Could this start ten requests and not two?")
	a.as(a.me, 1, 15).push(repo, open.Branch, "APP-3 Clear the refresh task on failure")
	a.as(a.me, 1, 15.5).review(open, "Both done in the last commit.")
	a.as(a.emma, 0, 11).review(open, mention(a.me)+" thanks. I will merge once Priya has finished testing.")
	a.star("pullRequestId", open)
}
