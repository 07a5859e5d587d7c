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
	return Audit{
		CreatedBy: audit.CreatedBy.Name,
		Created:   backlog.FormatTime(audit.Created, zone),
		UpdatedBy: audit.UpdatedBy.Name,
		Updated:   backlog.FormatTime(audit.Updated, zone),
	}
}
