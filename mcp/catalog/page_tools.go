package catalog

import "backlog-mcp/mcp/tool"

// pageTools are the tools for wikis, documents, pull requests and files.
func pageTools() []tool.Tool {
	return []tool.Tool{
		getWikiPages, getWiki, getDocuments, getDocument, getPullRequests, getPullRequest, getAttachment,
		addWiki, updateWiki, addDocument, updateDocument,
		addPullRequest, updatePullRequest, addPullRequestComment, updatePullRequestComment,
	}
}
