package view

import (
	"time"

	"backlog-mcp/backlog"
)

// Audit says who made and last changed something.
type Audit struct {
	CreatedBy string `json:"created_by,omitempty"`
	Created   string `json:"created,omitempty"`
	UpdatedBy string `json:"updated_by,omitempty"`
	Updated   string `json:"updated,omitempty"`
}

func NewAudit(audit backlog.Audit, zone *time.Location) Audit {
	return Audit{audit.CreatedBy.Name, backlog.FormatTime(audit.Created, zone), audit.UpdatedBy.Name, backlog.FormatTime(audit.Updated, zone)}
}
