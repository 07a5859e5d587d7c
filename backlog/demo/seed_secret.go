package demo

// seedSecret writes one of everything, and every way that it can show elsewhere.
func (s *seeder) seedSecret(p cast) {
	marked := func(text string) string { return SecretMarker + " " + text }
	file := func() *attachment { return textFile(SecretFile, marked("terms: 2.1% a payment\n")) }
	appRepository := s.projects[0].repositories[0]

	secret := s.as(p.ken, 45, 10).newProject(SecretProject, marked("partnership"),
		form{"chartEnabled": true, "subtaskingEnabled": true}, p.me, p.emma)
	for _, kind := range secret.issueTypes {
		kind.Name = marked(kind.Name)
	}
	legal := s.add("statuses", form{"name": marked("legal check"), "color": "#393939"})
	area, signing := s.category(marked("contract")), s.version(marked("signing"), marked("target date"), -20, 20)
	field := s.customField(fieldSingleList, marked("stage"), marked("draft"), marked("final"))
	shared := s.share("/", file())
	s.directory(marked("papers"))

	i := s.as(p.me, 6, 10).issue(secret.issueTypes[0], marked("payment contract"),
		marked("must not be named before the announcement. Login and cart changes follow."),
		form{"assigneeId": p.me, "categoryId[]": area, "milestoneId[]": signing, "dueDate": s.date(-1), "estimatedHours": 7,
			field.parameter(): 1, "attachmentId[]": s.uploaded(file())})
	note := s.comment(i, marked("sent the second draft."))
	s.do("POST", "/issues/"+i.IssueKey+"/sharedFiles", form{"fileId[]": shared})
	s.watch(i, marked("follow up"))
	s.relate(i, s.issueNamed(IssueRelatedToSecret))
	s.as(p.ken, 5, 10).issue(secret.issueTypes[1], marked("sandbox rejects refunds"), marked("is looking into it."),
		form{"parentIssueId": i, "assigneeId": p.me})
	s.as(p.ken, 1, 12).update(i, form{"statusId": legal, "comment": mention(p.me) + " " + marked("wants an answer this week.")})
	s.star("issueId", i)
	s.star("commentId", note)
	s.as(p.me, 0, 8).comment(i, marked("agreed to the fee."))
	s.as(p.emma, 0, 12).comment(i, mention(p.me)+" "+marked("asked for a call."))

	page := s.as(p.me, 20, 10).wiki("["+SecretMarker+"] "+marked("plan"), marked("release plan, first draft"), file())
	s.as(p.ken, 1, 13).editWiki(page, marked("release plan, second draft"))
	s.star("wikiId", page)
	d := s.as(p.ken, 4, 10).document(SecretDocumentID, "", "", marked("term sheet"),
		"# "+marked("term sheet")+"\n\n"+marked("design and fees."))
	s.decorateDocument(d, marked("tag"), file())
	s.as(p.emma, 1, 9).commentOnDocument(d, nil, marked("needs a signature."), p.me)

	repo := s.as(p.ken, 30, 10).repository(SecretRepository, marked("integration"))
	s.as(p.emma, 3, 10).push(repo, SecretMarker, marked("client"))
	pr := s.pullRequest(repo, SecretMarker, marked("client"), marked("sandbox only."),
		form{"issueId": i, "assigneeId": p.me, "attachmentId[]": s.uploaded(file())})
	s.as(p.me, 2, 10).review(pr, marked("keys must not be committed."))

	linked := s.as(p.emma, 1, 17).pullRequest(appRepository, "payment-methods", "Load payment methods from the server",
		"Prepares the checkout for more payment methods.",
		form{"issueId": i, "assigneeId": p.me})
	s.as(p.emma, 0, 13).review(linked, mention(p.me)+" could you look at this today?")
}
