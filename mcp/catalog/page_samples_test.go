package catalog_test

import (
	"fmt"

	"backlog-mcp/backlog/demo"
)

func init() { //nolint:gochecknoinits // only the tests start with it
	plain := func(format string, args ...any) sample { return sample{Args: fmt.Sprintf(format, args...)} }
	secret := func(format string, args ...any) sample {
		return sample{Args: fmt.Sprintf(format, args...), Secret: true}
	}
	const (
		secretPull = "SECRET/" + demo.SecretRepository + "#1"
		secretRepo = "$URL/git/SECRET/" + demo.SecretRepository
		secretWiki = "SECRET/" + demo.SecretMarker + " plan"
		linkedPull = "APP/mobile-app#3"
		newPull    = `"branch":"topic","base":"main","summary":"Topic","description":"Adds it."`
	)

	addSamples("get_wiki_pages", plain(`{}`), plain(`{"keyword":"release"}`), secret(`{"project":"SECRET"}`), secret(`{"project":"%d"}`, demo.SecretProjectID))
	addSamples("get_wiki", plain(`{"wiki":%d}`, demo.ReleaseWikiID), plain(`{"wiki":%d,"history":true}`, demo.ReleaseWikiID),
		secret(`{"wiki":%d}`, demo.SecretWikiID), secret(`{"wiki":%q}`, secretWiki),
		secret(`{"wiki":"$URL/alias/wiki/%d","history":true}`, demo.SecretWikiID), secret(`{"wiki":%d,"revision":1}`, demo.SecretWikiID))
	addSamples("get_documents", plain(`{}`), plain(`{"keyword":"design"}`), plain(`{"tree":true}`), secret(`{"project":"SECRET"}`), secret(`{"project":"SECRET","tree":true}`))
	addSamples("get_document", plain(`{"document":%q}`, demo.DesignDocumentID),
		secret(`{"document":%q}`, demo.SecretDocumentID), secret(`{"document":"$URL/document/APP/%s"}`, demo.SecretDocumentID))
	addSamples("get_pull_requests", plain(`{}`), plain(`{"repositories":true}`), plain(`{"assignee":"me"}`),
		secret(`{"project":"SECRET"}`), secret(`{"repository":%q}`, secretRepo), secret(`{"project":"APP","issue":%d}`, demo.SecretIssueID))
	addSamples("get_pull_request", plain(`{"pull_request":%q}`, linkedPull),
		secret(`{"pull_request":%q}`, secretPull), secret(`{"pull_request":"%s/pullRequests/1"}`, secretRepo),
		secret(`{"pull_request":"%d/%s#1"}`, demo.SecretProjectID, demo.SecretRepository))
	addSamples("get_attachment", plain(`{"source":"APP-3"}`), plain(`{"source":"APP","name":"README.txt"}`),
		secret(`{"source":"SECRET-1"}`), secret(`{"source":%d}`, demo.SecretIssueID), secret(`{"source":%d}`, demo.SecretWikiID),
		secret(`{"source":%q}`, demo.SecretDocumentID), secret(`{"source":%q}`, secretPull), secret(`{"source":"SECRET"}`),
		secret(`{"source":"$URL/alias/file/%d"}`, demo.SecretSharedFileID))

	addSamples("add_wiki", plain(`{"project":"APP","name":"New page","content":"Text"}`), secret(`{"project":"SECRET","name":"New page","content":"Text"}`))
	addSamples("update_wiki", plain(`{"wiki":%d,"append":"More","files":"$FILE"}`, demo.HomeWikiID),
		secret(`{"wiki":%d,"append":"More"}`, demo.SecretWikiID), secret(`{"wiki":"$URL/alias/wiki/%d","files":"$FILE"}`, demo.SecretWikiID))
	addSamples("add_document", plain(`{"project":"APP","title":"New"}`), secret(`{"project":"SECRET","title":"New","parent":%q}`, demo.SecretDocumentID))
	addSamples("update_document", plain(`{"document":%q,"append":"More","title":"Handbook","add_tags":"team","files":"$FILE"}`, demo.HandbookDocumentID),
		secret(`{"document":%q,"append":"More"}`, demo.SecretDocumentID), secret(`{"document":%q,"files":"$FILE"}`, demo.SecretDocumentID))
	addSamples("add_pull_request", plain(`{"repository":"APP/mobile-app",%s,"files":"$FILE"}`, newPull),
		secret(`{"repository":%q,%s}`, secretRepo, newPull), secret(`{"repository":"APP/mobile-app","issue":"SECRET-1",%s}`, newPull))
	addSamples("update_pull_request", plain(`{"pull_request":%q,"summary":"Payment methods"}`, linkedPull),
		secret(`{"pull_request":%q,"summary":"Client"}`, secretPull), secret(`{"pull_request":%q,"clear":"issue"}`, linkedPull),
		secret(`{"pull_request":"APP/mobile-app#2","issue":%d}`, demo.SecretIssueID))
	addSamples("add_pull_request_comment", plain(`{"pull_request":%q,"content":"Looking."}`, linkedPull), secret(`{"pull_request":%q,"content":"Looking."}`, secretPull))
	addSamples("update_pull_request_comment", plain(`{"pull_request":"APP/mobile-app#1","comment_id":%d,"content":"Good.","text_version":"$VERSION"}`, demo.MergedPullCommentID),
		secret(`{"pull_request":%q,"comment_id":%d,"content":"No keys.","text_version":"$VERSION"}`, secretPull, demo.SecretPullCommentID))
}
