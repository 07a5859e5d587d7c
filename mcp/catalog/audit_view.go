package catalog

import (
	"time"

	"backlog-mcp/backlog"
)

// auditView says who made and last changed something.
type auditView struct {
	CreatedBy string `json:"created_by,omitempty"`
	Created   string `json:"created,omitempty"`
	UpdatedBy string `json:"updated_by,omitempty"`
	Updated   string `json:"updated,omitempty"`
}

func newAuditView(audit backlog.Audit, zone *time.Location) auditView {
	return auditView{audit.CreatedBy.Name, backlog.FormatTime(audit.Created, zone), audit.UpdatedBy.Name, backlog.FormatTime(audit.Updated, zone)}
}
