package extract

import (
	"archive/zip"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// officeFile is a .docx, .xlsx or .pptx: a zip of XML parts that point to one another.
type officeFile struct {
	*reading
	archive *zip.Reader
	// parts is keyed by name in lower case.
	parts map[string]*zip.File
	// pasted holds the pictures and embedded files, in the archive's order.
	pasted []*pastedFile
	byPart map[string]*pastedFile
	// room is how much more XML may be read. A part that many others point to counts each time.
	room int64
	// limitErr is set when an optional part is over a limit, which fails the whole file.
	limitErr error
}

type pastedFile struct {
	entry   string
	isNamed bool
}

// part is one XML file of an Office document, with its links to others.
type part struct {
	file  *officeFile
	name  string
	links []link
	byID  map[string]link
}

type link struct {
	// kind is the last word of the link's type, such as "comments".
	kind string
	// target is a part's name, or an address outside the document.
	target     string
	isExternal bool
}

// newOfficeFile returns nil for an archive that is no Office document.
func newOfficeFile(r *reading, archive *zip.Reader) *officeFile {
	file := &officeFile{
		reading: r, archive: archive, room: 2 * maxUnpacked,
		parts: map[string]*zip.File{}, byPart: map[string]*pastedFile{},
	}
	for _, stored := range archive.File {
		file.parts[strings.ToLower(zipName(stored))] = stored
	}
	if file.parts["_rels/.rels"] == nil || file.mainPart() == nil {
		return nil
	}
	return file
}

func (f *officeFile) mainPart() *part { return f.part("").linked("officeDocument") }

func (f *officeFile) read() error {
	if err := checkUnpackedSize(f.archive); err != nil {
		return err
	}
	f.listPasted()
	main := f.mainPart()
	folder, _, _ := strings.Cut(main.name, "/")
	const officeType = "application/vnd.openxmlformats-officedocument."
	var err error
	switch {
	case path.Ext(main.name) == ".bin":
		f.MIMEType = "application/vnd.ms-excel.sheet.binary.macroEnabled.12"
		return notRead("an Excel binary workbook (.xlsb)", "A copy saved as .xlsx can be")
	case folder == "xl":
		f.MIMEType = officeType + "spreadsheetml.sheet"
		err = f.readWorkbook(main)
	case f.job.AsCells:
		return errNotTable
	case f.job.Entry != "":
		return nil
	case folder == "word":
		f.MIMEType = officeType + "wordprocessingml.document"
		err = f.readWord(main)
	case folder == "ppt":
		f.MIMEType = officeType + "presentationml.presentation"
		err = f.readSlides(main)
	default:
		return unreadError("is a kind of Office file that is not read here")
	}
	if f.limitErr != nil {
		return f.limitErr
	}
	return err
}

// checkUnpackedSize can trust the declared sizes, since the zip reader fails on a part that is longer.
func checkUnpackedSize(archive *zip.Reader) error {
	var unpacked uint64
	for _, stored := range archive.File {
		unpacked += min(stored.UncompressedSize64, maxUnpacked+1)
		if unpacked > maxUnpacked {
			return tooLarge("%d MB unpacked", maxUnpacked>>20)
		}
	}
	return nil
}

func (f *officeFile) listPasted() {
	for _, stored := range f.archive.File {
		name := zipName(stored)
		folder := path.Base(path.Dir(name))
		isPasted := folder == "media" || folder == "embeddings" || strings.HasPrefix(path.Base(name), "afchunk")
		if !isPasted || strings.HasSuffix(name, "/") {
			continue
		}
		pasted := &pastedFile{entry: f.entries.add(path.Base(name), func() ([]byte, error) { return unzip(stored) })}
		f.pasted = append(f.pasted, pasted)
		f.byPart[strings.ToLower(name)] = pasted
	}
}

// noteUnnamed names the pasted files that the text has not, so that none goes unmentioned.
func (f *officeFile) noteUnnamed() {
	var names []string
	for _, pasted := range f.pasted {
		if !pasted.isNamed {
			names = append(names, pasted.entry)
		}
	}
	if len(names) > 0 {
		f.note("It also holds %d pictures or files with no place in the text: %s.", len(names), someOf(names))
	}
}

// part returns a part with its links. The part with no name is the document as a whole.
func (f *officeFile) part(name string) *part {
	found := &part{file: f, name: name, byID: map[string]link{}}
	folder, base := path.Split(name)
	links := &part{file: f, name: folder + "_rels/" + base + ".rels"}
	if f.parts[links.name] == nil {
		return found
	}
	for relationship := range links.tree().each("Relationship") {
		to := link{
			kind:       path.Base(relationship.attribute("Type")),
			target:     relationship.attribute("Target"),
			isExternal: relationship.attribute("TargetMode") == "External",
		}
		if !to.isExternal {
			to.target = f.resolve(folder, to.target)
		}
		found.links = append(found.links, to)
		found.byID[relationship.attribute("Id")] = to
	}
	return found
}

// resolve turns a link's target into a part's name.
func (f *officeFile) resolve(folder, target string) string {
	if !strings.HasPrefix(target, "/") {
		target = path.Join(folder, target)
	}
	target = strings.TrimPrefix(target, "/")
	if unescaped, err := url.PathUnescape(target); err == nil && f.parts[strings.ToLower(target)] == nil {
		target = unescaped
	}
	return strings.ToLower(target)
}

// linked returns the first part of a kind that this one links to, or nil.
func (p *part) linked(kind string) *part {
	if all := p.allLinked(kind); len(all) > 0 {
		return all[0]
	}
	return nil
}

func (p *part) allLinked(kind string) []*part {
	if p == nil {
		return nil
	}
	var parts []*part
	for _, to := range p.links {
		if to.kind == kind && !to.isExternal {
			parts = append(parts, p.file.part(to.target))
		}
	}
	return parts
}

// follow returns the part that a link leads to, or nil.
func (p *part) follow(id string) *part {
	to, ok := p.byID[id]
	if !ok || to.isExternal {
		return nil
	}
	return p.file.part(to.target)
}

// address returns where a link leads outside the document, or "".
func (p *part) address(id string) string {
	if to := p.byID[id]; to.isExternal {
		return to.target
	}
	return ""
}

// pastedName returns the entry that a link leads to, or the address of a file that is only linked.
func (p *part) pastedName(id string) string {
	pasted := p.file.byPart[p.byID[id].target]
	if pasted == nil {
		return p.address(id)
	}
	pasted.isNamed = true
	return pasted.entry
}

// parse reads a required part.
func (p *part) parse(visit visitor) (*node, error) {
	if p == nil {
		return nil, damaged(errors.New("a part is missing"))
	}
	stored := p.file.parts[p.name]
	if stored == nil {
		return nil, damaged(fmt.Errorf("%s is missing", p.name))
	}
	p.file.room -= int64(min(stored.UncompressedSize64, 2*maxUnpacked+1))
	if p.file.room < 0 {
		return nil, tooLarge("%d MB unpacked", maxUnpacked>>20)
	}
	content, err := stored.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer content.Close()
	root, err := parseXML(content, path.Ext(p.name) == ".vml", visit)
	if err != nil && !errors.Is(err, errTooLarge) {
		err = damaged(fmt.Errorf("%s: %w", p.name, err))
	}
	return root, err
}

// tree reads an optional part. A damaged one is named in a note and left out.
func (p *part) tree() *node {
	if p == nil {
		return nil
	}
	root, err := p.parse(nil)
	if errors.Is(err, errTooLarge) {
		p.file.limitErr = err
	} else if err != nil {
		p.file.note("Its part %s is damaged, and is left out.", p.name)
	}
	return root
}
