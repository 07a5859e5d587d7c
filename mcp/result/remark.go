package result

import (
	"encoding/json"
	"fmt"
	"strings"

	"backlog-mcp/backlog/text"
)

// AddRemark tells the model something that the tool itself could not know: as one more
// member of a JSON object, or else as a last line.
func (r *Result) AddRemark(key, sentence string) {
	if !strings.HasPrefix(r.Text, `{"`) || !json.Valid([]byte(r.Text)) {
		r.Text += "\n" + sentence
		r.Structured = false
		return
	}
	r.Text = fmt.Sprintf("%s,%q:%s}", strings.TrimSuffix(strings.TrimSpace(r.Text), "}"), key, MustEncode(sentence))
}

// RemoveInvisible takes out the characters that a model reads and a person does not see, and says so.
// They can hide instructions in a text, or make it read differently on screen.
func (r *Result) RemoveInvisible() {
	visible, removed := text.WithoutInvisible(r.Text)
	if removed > 0 {
		r.Text = visible
		r.AddRemark("text_note",
			fmt.Sprintf("%d invisible characters, which can hide or reorder text, were removed from this result.", removed))
	}
}
