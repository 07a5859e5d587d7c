package tool

import "backlog-mcp/mcp/result"

// FullBudget is result.FullBudget, unless a script is reading. A tool that shows texts uses it, so that a script gets them whole.
func (c *Call) FullBudget() *result.Budget {
	if c.ForScript {
		return result.ScriptBudget()
	}
	return result.FullBudget()
}

// PageBudget is result.PageBudget, unless a script is reading.
func (c *Call) PageBudget() *result.Budget {
	if c.ForScript {
		return result.ScriptBudget()
	}
	return result.PageBudget()
}

// TextLimit returns how many characters of a text to show, of which a model gets forModel.
func (c *Call) TextLimit(forModel int) int {
	if c.ForScript {
		return result.MaxScriptCharacters
	}
	return forModel
}
