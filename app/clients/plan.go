package clients

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// Errors of the plans, beside *FileError and ErrNoHTTP.
var (
	ErrNameTaken = errors.New(`another server is already named "` + ServerName + `"`)
	ErrNoNulab   = errors.New("no entry for Nulab's server with its key in plain text")
)

// PlanAdd adds our entry, or brings it up to date. It gives ErrNameTaken if another server has our name.
func (c Client) PlanAdd(e Entry) (Edit, error) {
	return c.planEntry(e, func(file) ([]string, error) { return nil, nil })
}

// PlanOverwrite is PlanAdd for a user who has agreed to lose another server that has our name.
func (c Client) PlanOverwrite(e Entry) (Edit, error) {
	return c.planEntry(e, func(f file) ([]string, error) {
		if now, present := f.entry(); present && !now.isOurs(e) {
			return []string{ServerName}, nil
		}
		return nil, nil
	})
}

// PlanReplaceNulab puts our entry in place of the one that Status.Nulab reports.
// Store its keys before applying the edit: the backup does not keep them.
func (c Client) PlanReplaceNulab(e Entry) (Edit, error) {
	return c.planEntry(e, func(f file) ([]string, error) {
		nulab := findNulab(f.servers)
		if nulab == nil {
			return nil, fmt.Errorf("%s has %w", f.path, ErrNoNulab)
		}
		return []string{nulab.Name}, nil
	})
}

// planEntry removes the entries that displaced names, then adds or repairs ours.
func (c Client) planEntry(e Entry, displaced func(file) ([]string, error)) (Edit, error) {
	if err := c.validate(e); err != nil {
		return Edit{}, err
	}
	f, err := readFile(c.Path(), c.dialect)
	if err != nil {
		return Edit{}, err
	}
	names, err := displaced(f)
	if err != nil {
		return Edit{}, err
	}
	text := f.text
	for _, name := range names {
		if text, err = c.dialect.format().Remove(text, []string{c.dialect.parent, name}); err != nil {
			return Edit{}, &FileError{f.path, err}
		}
	}
	now, present := f.entry()
	switch {
	case !present || slices.Contains(names, ServerName):
		text, err = c.spelling().add(text, e)
	case now.isOurs(e):
		text, err = c.spelling().repair(text, e, now)
	default:
		return Edit{}, fmt.Errorf("%w in %s", ErrNameTaken, f.path)
	}
	if err != nil {
		return Edit{}, &FileError{f.path, err}
	}
	return c.newEdit(f, text, e.HTTP, append(names, ServerName))
}

// PlanRemove takes our entry out. It gives ErrNameTaken if the entry with our name is another server's.
func (c Client) PlanRemove() (Edit, error) {
	f, err := readFile(c.Path(), c.dialect)
	if err != nil {
		return Edit{}, err
	}
	now, present := f.entry()
	if !present {
		return c.newEdit(f, f.text, false, nil)
	}
	if executable, _ := Executable(); !now.looksOurs(executable) {
		return Edit{}, fmt.Errorf("%w in %s", ErrNameTaken, f.path)
	}
	text, err := c.dialect.format().Remove(f.text, []string{c.dialect.parent, ServerName})
	if err != nil {
		return Edit{}, &FileError{f.path, err}
	}
	return c.newEdit(f, c.withoutScaffolding(f.path, text), false, []string{ServerName})
}

// withoutScaffolding also removes what adding the entry put around it, such as the parent key.
// If adding and removing the entry in the backup gives this text, the backup is the original and is restored.
func (c Client) withoutScaffolding(path string, text []byte) []byte {
	backup, err := readFile(path+backupSuffix, c.dialect)
	_, present := backup.entry()
	if err != nil || backup.raw == nil || present {
		return text
	}
	added, err := c.dialect.add(backup.text, Entry{})
	if err != nil {
		return text
	}
	removed, err := c.dialect.format().Remove(added, []string{c.dialect.parent, ServerName})
	if err == nil && bytes.Equal(removed, text) {
		return backup.text
	}
	return text
}
