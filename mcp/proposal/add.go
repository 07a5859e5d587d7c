package proposal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/change"
	"backlog-mcp/settings/statefile"
)

// The limits of what is stored.
const (
	MaxWaiting     = 100
	maxPlanBytes   = 32 << 20
	maxUploadBytes = 1 << 30
)

// Start is how a plan begins.
type Start struct {
	// State is Waiting or Running.
	State State
	// Approved marks a Running plan that a grant or the user's own request covers.
	Approved bool
	// Known has the outcomes that earlier calls make clear, by index.
	Known map[int]change.Outcome
}

// Add stores a plan. The caller holds its claim, so that nobody else starts on it.
func (s *Store) Add(plan Plan, start Start) (*Proposal, error) {
	plan.Format = format
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	if len(encoded) > maxPlanBytes {
		return nil, backlog.Errorf(backlog.BadInput,
			"The changes and the texts that they replace are over the limit of %d MB. Split the work into several calls.", maxPlanBytes>>20)
	}
	if start.State == Waiting && len(s.OpenIDs()) >= MaxWaiting && len(s.Unfinished()) >= MaxWaiting {
		return nil, backlog.Errorf(backlog.BadInput,
			"%d proposals are waiting for the user, which is the limit. Ask them to answer some first.", MaxWaiting)
	}
	s.Prune()
	if plan.OutlivesCall() {
		if err := s.keepUploads(plan); err != nil {
			return nil, err
		}
	}
	if err := statefile.Replace(s.planFile(plan.ID), encoded); err != nil {
		return nil, err
	}
	events := []event{{To: start.State, Approved: start.Approved, Until: plan.Deadline}}
	for index, outcome := range start.Known {
		events = append(events, event{Index: index, Outcome: &outcome})
	}
	p := &Proposal{Plan: plan}
	return p, s.record(p, start.State == Waiting, events...)
}

// keepUploads copies the files, each once, since the originals may change while the proposal waits.
func (s *Store) keepUploads(plan Plan) error {
	files, size := map[string][]byte{}, int64(0)
	for _, c := range plan.Changes {
		for _, file := range c.Files {
			if _, seen := files[file.Digest]; !seen {
				files[file.Digest] = file.Data
				size += int64(file.Size)
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	for _, id := range s.OpenIDs() {
		for _, kept := range filesIn(s.uploadsDir(id), "") {
			size += kept.Size()
		}
	}
	if size > maxUploadBytes {
		return backlog.Errorf(backlog.BadInput,
			"The files of waiting proposals would pass the limit of %d GB. Ask the user to answer some first.", maxUploadBytes>>30)
	}
	for digest, data := range files {
		if err := statefile.Replace(filepath.Join(s.uploadsDir(plan.ID), digest), data); err != nil {
			return err
		}
	}
	return nil
}

// Upload returns a file of the proposal as it was when it was proposed.
func (s *Store) Upload(p *Proposal, file change.File) (backlog.File, error) {
	if file.Data != nil {
		return backlog.File{Name: file.Name, Data: file.Data}, nil
	}
	data, err := os.ReadFile(filepath.Join(s.uploadsDir(p.ID), filepath.Base(file.Digest)))
	if err != nil || change.Digest(data) != file.Digest {
		return backlog.File{}, backlog.Errorf(backlog.Conflict, "The copy of %s that was kept with the proposal is lost or changed.", file.Name)
	}
	return backlog.File{Name: file.Name, Data: data}, nil
}

// record appends events, brings p up to date and tells those who watch.
func (s *Store) record(p *Proposal, durable bool, events ...event) error {
	if err := appendEvents(s.journal(p.ID), durable, events...); err != nil {
		return fmt.Errorf("the change's record cannot be written: %w", err)
	}
	if err := s.Refresh(p); err != nil || !p.Listed {
		return err
	}
	if !p.State.IsOpen() {
		s.unlist(p.ID)
		return nil
	}
	if err := os.MkdirAll(s.openDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.openMark(p.ID), []byte{'\n'}, 0o600)
}

// unlist removes what only an open proposal needs. What cannot go now goes with the next pruning.
func (s *Store) unlist(id string) {
	_ = os.Remove(s.openMark(id))
	for _, file := range filesIn(s.uploadsDir(id), "") {
		_ = os.Remove(filepath.Join(s.uploadsDir(id), file.Name()))
	}
	_ = os.Remove(s.uploadsDir(id))
}
