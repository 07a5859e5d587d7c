package approval

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/settings/statefile"
)

// GrantLifetime is how long a grant holds.
const GrantLifetime = 15 * time.Minute

// Grant lets one client change one project without asking, for a while.
type Grant struct {
	Client  string         `json:"client"`
	Space   string         `json:"space"`
	Project change.Project `json:"project"`
	// Until is by the wall clock, so that a grant does not outlast a laptop's sleep.
	Until time.Time `json:"until"`
}

func grantsFile(home string) string { return filepath.Join(home, "run", "grants.json") }

// Grants returns those that are in force. They hold only while the app runs.
func Grants(home string) []Grant {
	var grants []Grant
	data, err := statefile.Read(grantsFile(home))
	if err != nil || json.Unmarshal(data, &grants) != nil || !AppIsRunning(home) {
		return nil
	}
	return slices.DeleteFunc(grants, func(grant Grant) bool { return !time.Now().Before(grant.Until) })
}

// GrantFor allows a proposal's client, for GrantLifetime, to change the proposal's projects
// without asking. It does not answer the proposal itself. Only the user's own request may lead here.
func GrantFor(home string, p *proposal.Proposal) error {
	if !p.Grantable() {
		return nil
	}
	grants := Grants(home)
	for _, index := range p.Pending() {
		for _, project := range p.Changes[index].Projects() {
			grants = slices.DeleteFunc(grants, covers(p.Plan, project))
			grants = append(grants, Grant{p.Client, p.Space.URL, project, time.Now().Add(GrantLifetime)})
		}
	}
	data, err := json.Marshal(grants)
	if err != nil {
		return err
	}
	return statefile.Replace(grantsFile(home), data)
}

func covers(plan proposal.Plan, project change.Project) func(Grant) bool {
	return func(grant Grant) bool {
		return grant.Client == plan.Client && grant.Space == plan.Space.URL && grant.Project.ID == project.ID
	}
}

// Granted reports whether grants cover every one of a plan's changes.
func Granted(home string, plan proposal.Plan, changes []change.Change) bool {
	grants := Grants(home)
	for _, planned := range changes {
		for _, project := range planned.Projects() {
			if planned.NeedsApproval() || !slices.ContainsFunc(grants, covers(plan, project)) {
				return false
			}
		}
	}
	return true
}

// RevokeGrants ends every grant.
func RevokeGrants(home string) error {
	if err := os.Remove(grantsFile(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// WatchGrants calls changed whenever a grant is given or revoked, until ctx ends. It does not tell of one that runs out.
func WatchGrants(ctx context.Context, home string, changed func()) error {
	return statefile.Watch(ctx, filepath.Dir(grantsFile(home)), func(name string) {
		if name == "" || name == filepath.Base(grantsFile(home)) {
			changed()
		}
	})
}
