package extract

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxDepth stops an archive that holds itself.
const maxDepth = 8

// entry is a file inside another: in an archive, attached to a mail, or pasted into a document.
type entry struct {
	name string
	open func() ([]byte, error)
}

type entryList struct {
	all []entry
	// uses counts the entries that were given each name.
	uses map[string]int
}

// add returns the entry's name, which is numbered if another has it already.
func (l *entryList) add(name string, open func() ([]byte, error)) string {
	if l.uses == nil {
		l.uses = map[string]int{}
	}
	given := oneLine(norm.NFC.String(name))
	extension := path.Ext(given)
	for name = given; l.uses[name] > 0; {
		l.uses[given]++
		name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(given, extension), l.uses[given], extension)
	}
	l.uses[name] = 1
	l.all = append(l.all, entry{name: name, open: open})
	return name
}

func (l *entryList) addBytes(name string, data []byte) string {
	return l.add(name, func() ([]byte, error) { return data, nil })
}

// loosely is a name without the differences that typing makes.
func loosely(name string) string {
	name = strings.ToLower(norm.NFKC.String(name))
	return strings.ReplaceAll(strings.Join(strings.Fields(name), ""), `\`, "/")
}

// find returns the entry that wanted starts with, and the rest of wanted, which leads into that entry.
func (l *entryList) find(wanted string) (found entry, rest string, err error) {
	wanted = strings.TrimPrefix(wanted, "/")
	for _, spell := range []func(string) string{
		func(name string) string { return name },
		loosely,
		func(name string) string { return loosely(path.Base(name)) },
	} {
		var fitting []string
		for _, candidate := range l.all {
			if after, ok := cutEntry(wanted, spell(candidate.name)); ok {
				found, rest = candidate, after
				fitting = append(fitting, candidate.name)
			}
		}
		if len(fitting) == 1 {
			return found, rest, nil
		}
		if len(fitting) > 1 {
			return entry{}, "", fmt.Errorf("has more than one entry like that. Pass one of these as written: %s", someOf(fitting))
		}
		wanted = loosely(wanted)
	}
	if len(l.all) == 0 {
		return entry{}, "", errors.New("has no files inside it. Leave entry out")
	}
	var names []string
	for _, candidate := range l.all {
		names = append(names, candidate.name)
	}
	return entry{}, "", fmt.Errorf("has no such entry. It has: %s", someOf(names))
}

func cutEntry(wanted, name string) (rest string, ok bool) {
	if wanted == name {
		return "", true
	}
	return strings.CutPrefix(wanted, name+"/")
}

func someOf(names []string) string {
	const most = 30
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// readEntry reads the entry that was asked for.
func (r *reading) readEntry() (*reading, error) {
	found, rest, err := r.entries.find(r.job.Entry)
	if err != nil {
		return nil, err
	}
	job := r.job
	job.Entry = rest
	inner, data, err := r.open(found, job)
	if err != nil && data != nil && job.Original && rest == "" {
		// An entry that cannot be read can still be saved.
		inner = &reading{Content: Content{Name: found.name, Size: int64(len(data)), Unread: err.Error()}, depth: r.depth + 1}
	} else if err != nil {
		return nil, fmt.Errorf("holds %s, which %w", found.name, err)
	}
	isInnermost := inner.depth == r.depth+1
	if isInnermost && (job.Original || inner.Unread != "") {
		inner.add(Section{Kind: Original}, data)
	}
	if r.depth > 0 {
		inner.Name = r.Name + "/" + inner.Name
	}
	return inner, nil
}

func (r *reading) open(file entry, job task) (*reading, []byte, error) {
	if r.depth == maxDepth {
		return nil, nil, tooLarge("%d files inside one another", maxDepth)
	}
	data, err := file.open()
	if err != nil {
		return nil, nil, damaged(err)
	}
	job.Name = file.name
	inner := &reading{job: job, depth: r.depth + 1, deadline: r.deadline}
	inner, err = inner.read(data)
	return inner, data, err
}

// readInside adds the text of every entry, labelled with the entry's name.
func (r *reading) readInside() {
	job := task{Request: Request{Inside: true}, CacheFolder: r.job.CacheFolder, AsText: true}
	var unsearched []string
	room := maxUnpacked
	for _, file := range r.entries.all {
		if room < 0 || r.isOutOfTime() {
			unsearched = append(unsearched, file.name)
			continue
		}
		inner, _, err := r.open(file, job)
		if err != nil || inner.Unread != "" {
			unsearched = append(unsearched, file.name)
			continue
		}
		if inner.NextPage != 0 || inner.hasUnsearched() {
			unsearched = append(unsearched, "some of "+file.name)
		}
		for i, section := range inner.Sections {
			label := strings.TrimSuffix(file.name+", "+section.Label, ", ")
			kind := Lines
			if section.Kind == PageLines {
				kind = PageLines
			}
			r.add(Section{Kind: kind, Label: label}, inner.bodies[i])
			room -= len(inner.bodies[i])
		}
	}
	if len(unsearched) > 0 {
		r.note(unsearchedNote+"%s.", someOf(unsearched))
	}
}

const unsearchedNote = "Not searched inside: "

func (r *reading) hasUnsearched() bool {
	return len(r.Notes) > 0 && strings.HasPrefix(r.Notes[len(r.Notes)-1], unsearchedNote)
}

// readAtMost unpacks a stream of up to MaxBytes.
func readAtMost(packed io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(packed, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, tooLarge("%d MB unpacked", MaxBytes>>20)
	}
	return data, err
}
