package catalog_test

import "backlog-mcp/backlog/demo"

func init() { //nolint:gochecknoinits // only tests pay for it
	addSamples("search", sample{Args: `{"query":"logged out after switching apps"}`}, sample{Args: `{"query":"kuro fune plan secret"}`})
	addSamples("search", aimedAt([]string{demo.SecretIssue, "$URL/view/" + demo.SecretIssue}, `{"similar_to":%q}`)...)
	addSamples("search", aimedAt([]string{demo.SecretProject}, `{"query":"plan","project":%q}`)...)
	addSamples("query", sample{Args: `{}`}, sample{Args: `{"sql":"SELECT key, summary FROM issues ORDER BY project DESC LIMIT 500"}`})
}
