package catalog

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
)

// DescribeUndo shows stored steps as the changes that they make, in the order of the call that they take back.
func DescribeUndo(stored []json.RawMessage) ([]approval.Change, error) {
	var changes []approval.Change
	for _, raw := range slices.Backward(stored) {
		var step undoStep
		if err := json.Unmarshal(raw, &step); err != nil {
			return nil, err
		}
		change := approval.Change{Action: approval.Update, Kind: "issue", Target: strings.TrimSpace(step.Key + " " + step.Title)}
		switch step.Kind {
		case fieldsStep:
			reversed := fieldEdits(slice.Map(step.Edits, func(made fieldEdit) fieldEdit { return fieldEdit{made.After, made.Before} }))
			change.Kind, change.Fields = step.Item, reversed.shown()
		case commentStep:
			change.Fields = []approval.Field{{Name: "comment", Old: step.Text, Long: true}}
		case linkStep:
			change.Fields = []approval.Field{{Name: "linked", Old: strconv.FormatBool(step.Added), New: strconv.FormatBool(!step.Added)}}
		case watchingStep:
			change.Fields = []approval.Field{{Name: "watching", Old: strconv.FormatBool(step.Added), New: strconv.FormatBool(!step.Added)}}
		}
		changes = append(changes, change)
	}
	return changes, nil
}
