package demo

import "slices"

func routes() []*route {
	return slices.Concat(spaceRoutes(), projectRoutes(), issueRoutes(), pageRoutes(), gitRoutes(), personalRoutes())
}

func spaceRoutes() []*route {
	return []*route{
		on("GET /space", (*call).getSpace),
		on("GET /space/activities", (*call).getSpaceActivities),
		on("GET /space/licence", (*call).getLicence),
		on("GET /space/notification", (*call).getSpaceNotice),
		on("GET /space/image", (*call).getIcon),
		on("POST /space/attachment file*", (*call).upload),
		on("GET /activities/:id", (*call).getActivity),
		on("GET /rateLimit", (*call).getRateLimit),
		on("GET /priorities", (*call).getPriorities),
		on("GET /resolutions", (*call).getResolutions),
		on("GET /teams", (*call).getTeams),
		on("GET /teams/:team", (*call).getTeam),
		on("GET /users", (*call).getUsers),
		on("GET /users/myself", (*call).getMyself),
		on("GET /users/:user", (*call).getUser),
		on("GET /users/:user/activities", (*call).getUserActivities),
	}
}

func projectRoutes() []*route {
	const project = " /projects/:project"
	return []*route{
		on("GET /projects", (*call).getProjects),
		on("POST /projects name* key* "+projectParameters, (*call).addProject).created(),
		on("GET"+project, (*call).getProject),
		on("PATCH"+project+" name key archived "+projectParameters, (*call).updateProject),
		on("GET"+project+"/activities", (*call).getProjectActivities),
		on("GET"+project+"/users", (*call).getProjectUsers),
		on("POST"+project+"/users userId*", (*call).addMember),
		on("DELETE"+project+"/users userId*", (*call).removeMember),
		on("GET"+project+"/administrators", (*call).getProjectAdministrators),
		on("GET"+project+"/teams", (*call).getProjectTeams),
		on("GET"+project+"/statuses", (*call).getStatuses),
		on("POST"+project+"/statuses name* color*", (*call).addStatus),
		on("PATCH"+project+"/statuses/:id name color", (*call).updateStatus),
		on("DELETE"+project+"/statuses/:id substituteStatusId*", (*call).deleteStatus),
		on("GET"+project+"/issueTypes", (*call).getIssueTypes),
		on("POST"+project+"/issueTypes name* color* templateSummary templateDescription", (*call).addIssueType),
		on("PATCH"+project+"/issueTypes/:id name color templateSummary templateDescription", (*call).updateIssueType),
		on("GET"+project+"/customFields", (*call).getCustomFields),
		on("GET"+project+"/categories", (*call).getCategories),
		on("POST"+project+"/categories name*", (*call).addCategory),
		on("PATCH"+project+"/categories/:id name*", (*call).updateCategory),
		on("DELETE"+project+"/categories/:id", (*call).deleteCategory),
		on("GET"+project+"/versions", (*call).getVersions),
		on("POST"+project+"/versions name* description startDate releaseDueDate", (*call).addVersion),
		on("PATCH"+project+"/versions/:id name* description startDate releaseDueDate archived", (*call).updateVersion),
		on("DELETE"+project+"/versions/:id", (*call).deleteVersion),
		on("GET"+project+"/files/metadata/...", (*call).getDirectory),
		on("GET"+project+"/files/:id", (*call).downloadSharedFile),
	}
}

func issueRoutes() []*route {
	const issue = " /issues/:issue"
	return []*route{
		on("GET /issues", (*call).getIssues),
		on("GET /issues/count", (*call).countIssues),
		on("POST /issues projectId* summary* issueTypeId* priorityId* "+issueParameters, (*call).addIssue).created(),
		on("GET"+issue, (*call).getIssue),
		on("PATCH"+issue+" summary issueTypeId priorityId statusId resolutionId comment "+issueParameters, (*call).updateIssue),
		on("DELETE"+issue, (*call).deleteIssue),
		on("GET"+issue+"/participants", (*call).getParticipants),
		on("GET"+issue+"/comments", (*call).getComments),
		on("POST"+issue+"/comments content* notifiedUserId[] attachmentId[]", (*call).addComment).created(),
		on("GET"+issue+"/comments/count", (*call).countComments),
		on("GET"+issue+"/comments/:id", (*call).getComment),
		on("PATCH"+issue+"/comments/:id content*", (*call).updateComment),
		on("DELETE"+issue+"/comments/:id", (*call).deleteComment),
		on("GET"+issue+"/comments/:id/notifications", (*call).getCommentNotifications),
		on("POST"+issue+"/comments/:id/notifications notifiedUserId[]*", (*call).addCommentNotifications),
		on("GET"+issue+"/relatedIssues", (*call).getRelatedIssues),
		on("POST"+issue+"/relatedIssues targetIssueId*", (*call).addRelatedIssue),
		on("DELETE"+issue+"/relatedIssues/:id", (*call).removeRelatedIssue),
		on("GET"+issue+"/attachments", (*call).getAttachments),
		on("GET"+issue+"/attachments/:id", (*call).downloadAttachment),
		on("DELETE"+issue+"/attachments/:id", (*call).deleteAttachment),
		on("GET"+issue+"/sharedFiles", (*call).getLinkedFiles),
		on("POST"+issue+"/sharedFiles fileId[]*", (*call).linkFiles),
		on("DELETE"+issue+"/sharedFiles/:id", (*call).unlinkFile),
	}
}

func pageRoutes() []*route {
	const wiki, document = " /wikis/:wiki", " /documents/:document"
	return []*route{
		on("GET /wikis projectIdOrKey*", (*call).getWikis),
		on("GET /wikis/count projectIdOrKey*", (*call).countWikis),
		on("GET /wikis/tags projectIdOrKey*", (*call).getWikiTags),
		on("POST /wikis projectId* name* content* mailNotify", (*call).addWiki).created(),
		on("GET"+wiki, (*call).getWiki),
		on("PATCH"+wiki+" name content mailNotify", (*call).updateWiki),
		on("DELETE"+wiki+" mailNotify", (*call).deleteWiki),
		on("GET"+wiki+"/history", (*call).getWikiHistory),
		on("GET"+wiki+"/stars", (*call).getWikiStars),
		on("GET"+wiki+"/attachments", (*call).getAttachments),
		on("POST"+wiki+"/attachments attachmentId[]*", (*call).attachToWiki),
		on("GET"+wiki+"/attachments/:id", (*call).downloadAttachment),
		on("DELETE"+wiki+"/attachments/:id", (*call).deleteAttachment),
		on("GET"+wiki+"/sharedFiles", (*call).getLinkedFiles),
		on("POST"+wiki+"/sharedFiles fileId[]*", (*call).linkFiles),
		on("DELETE"+wiki+"/sharedFiles/:id", (*call).unlinkFile),

		on("GET /documents offset*", (*call).getDocuments),
		on("GET /documents/count projectIdOrKey*", (*call).countDocuments),
		on("GET /documents/tree projectIdOrKey*", (*call).getDocumentTree),
		on("POST /documents projectId* title content emoji parentId addLast", (*call).addDocument),
		on("GET"+document, (*call).getDocument),
		on("PATCH"+document+" title emoji", (*call).retitleDocument),
		on("PATCH"+document+"/content content", (*call).reviseDocument),
		on("DELETE"+document, (*call).deleteDocument),
		on("GET"+document+"/comments", (*call).getDocumentComments),
		on("POST"+document+"/attachments file*", (*call).attachToDocument),
		on("GET"+document+"/attachments/:id", (*call).downloadAttachment),
		on("POST"+document+"/tags tagNames[]*", (*call).addDocumentTags),
		on("DELETE"+document+"/tags tagNames[]*", (*call).removeDocumentTags),
	}
}

func gitRoutes() []*route {
	const repositories = " /projects/:project/git/repositories"
	const pulls = repositories + "/:repo/pullRequests"
	const pull = pulls + "/:number"
	return []*route{
		on("GET"+repositories, (*call).getRepositories),
		on("GET"+repositories+"/:repo", (*call).getRepository),
		on("GET"+pulls, (*call).getPullRequests),
		on("GET"+pulls+"/count", (*call).countPullRequests),
		on("POST"+pulls+" summary* description* base* branch* issueId assigneeId notifiedUserId[] attachmentId[]",
			(*call).addPullRequest),
		on("GET"+pull, (*call).getPullRequest),
		on("PATCH"+pull+" summary description issueId assigneeId notifiedUserId[] comment", (*call).updatePullRequest),
		on("GET"+pull+"/comments", (*call).getPullComments),
		on("GET"+pull+"/comments/count", (*call).countPullComments),
		on("POST"+pull+"/comments content* attachmentId[] notifiedUserId[]", (*call).addPullComment),
		on("PATCH"+pull+"/comments/:id content*", (*call).updatePullComment),
		on("GET"+pull+"/attachments", (*call).getAttachments),
		on("GET"+pull+"/attachments/:id", (*call).downloadAttachment),
		on("DELETE"+pull+"/attachments/:id", (*call).deleteAttachment),
	}
}

func personalRoutes() []*route {
	return []*route{
		on("GET /notifications", (*call).getNotifications),
		on("GET /notifications/count", (*call).countNotifications),
		on("POST /notifications/markAsRead", (*call).clearNotificationBadge),
		on("POST /notifications/:id/markAsRead", (*call).markNotificationRead),
		on("GET /users/:user/watchings", (*call).getWatchings),
		on("GET /users/:user/watchings/count", (*call).countWatchings),
		on("POST /watchings issueIdOrKey* note", (*call).addWatching).created(),
		on("GET /watchings/:id", (*call).getWatching),
		on("PATCH /watchings/:id note", (*call).updateWatching),
		on("DELETE /watchings/:id", (*call).deleteWatching),
		on("POST /watchings/:id/markAsRead", (*call).markWatchingRead),
		on("GET /users/:user/stars", (*call).getStars),
		on("GET /users/:user/stars/count", (*call).countStars),
		on("POST /stars issueId commentId wikiId pullRequestId pullRequestCommentId", (*call).addStar),
		on("DELETE /stars/:id", (*call).deleteStar),
	}
}
