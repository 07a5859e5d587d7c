package extract

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

func (f *officeFile) readSlides(main *part) error {
	presentation, err := main.parse(nil)
	if err != nil {
		return err
	}
	listed := slices.Collect(presentation.child("sldIdLst").each("sldId"))
	if err := f.choosePage(len(listed)); err != nil {
		return err
	}
	deck := slideDeck{authors: commentAuthors(main), seenLayouts: map[string]bool{}}
	for index, item := range listed {
		if f.Page != 0 && f.Page != index+1 {
			continue
		}
		slide := main.follow(item.reference("id"))
		root, err := slide.parse(nil)
		if err != nil {
			return err
		}
		label := fmt.Sprint("slide ", index+1)
		if root.attribute("show") != "" && !root.is("show") {
			label += ", hidden"
		}
		lines := deck.slideLines(slide, root)
		if len(lines) == 0 && !f.job.AsText {
			lines = []string{"[empty]"}
		}
		f.addLines(Lines, label, lines)
		if f.Page != 0 {
			f.showLargestPicture(slide)
			return nil
		}
	}
	f.noteUnnamed()
	return nil
}

type slideDeck struct {
	// authors has the names of those who commented, by id.
	authors     map[string]string
	seenLayouts map[string]bool
}

func (d slideDeck) slideLines(slide *part, root *node) []string {
	shapes := root.child("cSld", "spTree").orEmpty()
	drawn := newDrawing(slide, shapes)
	var titles, lines []string
	for _, shape := range shapes.children {
		described := drawn.lines(&node{children: []*node{shape}})
		role := shape.child("nvSpPr", "nvPr", "ph").attribute("type")
		if role == "title" || role == "ctrTitle" {
			titles = appendFilled(titles, strings.Join(described, " "))
		} else {
			lines = append(lines, described...)
		}
	}
	if len(titles) > 0 {
		lines = slices.Insert(lines, 0, "# "+oneLine(strings.Join(titles, " ")))
	}
	lines = appendFilled(lines, slide.picture(root.child("cSld", "bg")))
	layout := slide.linked("slideLayout")
	lines = appendFilled(lines, d.fixedText(layout), d.fixedText(layout.linked("slideMaster")))
	lines = appendFilled(lines, tagged("notes", speakerNotes(slide.linked("notesSlide"))))
	for _, comments := range slide.allLinked("comments") {
		for _, comment := range comments.tree().all("cm") {
			for _, post := range append([]*node{comment}, comment.all("reply")...) {
				text := cmp.Or(post.child("text").text(), strings.Join(comments.paragraphs(post.child("txBody")), "\n"))
				lines = appendFilled(lines, tagged(by("comment", d.authors[post.attribute("authorId")]), oneLine(text)))
			}
		}
	}
	return lines
}

// fixedText gives the words that a layout puts on its slides, such as "Confidential", at the first of them.
func (d slideDeck) fixedText(layout *part) string {
	if layout == nil || d.seenLayouts[layout.name] {
		return ""
	}
	d.seenLayouts[layout.name] = true
	var lines []string
	for _, shape := range layout.tree().all("sp") {
		if shape.first("ph") == nil {
			lines = append(lines, layout.paragraphs(shape.child("txBody"))...)
		}
	}
	return tagged("on every slide of this layout", oneLine(strings.Join(lines, "\n")))
}

func speakerNotes(notes *part) string {
	var lines []string
	for _, shape := range notes.tree().all("sp") {
		if !slices.Contains([]string{"sldNum", "dt", "hdr", "ftr"}, shape.first("ph").attribute("type")) {
			lines = append(lines, notes.paragraphs(shape.child("txBody"))...)
		}
	}
	return strings.Join(lines, "\n")
}

func commentAuthors(main *part) map[string]string {
	names := map[string]string{}
	for _, list := range slices.Concat(main.allLinked("commentAuthors"), main.allLinked("authors")) {
		for _, author := range list.tree().all("cmAuthor", "author") {
			names[author.attribute("id")] = author.attribute("name")
		}
	}
	return names
}

// showLargestPicture is the nearest thing to a picture of a slide, since drawing one takes PowerPoint and its fonts.
func (f *officeFile) showLargestPicture(slide *part) {
	f.note("A slide cannot be drawn here; a PDF copy shows its layout.")
	var largest string
	var largestSize uint64
	for _, to := range slide.links {
		stored := f.parts[to.target]
		isVector := slices.Contains([]string{".emf", ".wmf", ".svg"}, path.Ext(to.target))
		if to.kind == "image" && f.byPart[to.target] != nil && !isVector && stored.UncompressedSize64 > largestSize {
			largest, largestSize = to.target, stored.UncompressedSize64
		}
	}
	if largest == "" {
		return
	}
	data, err := unzip(f.parts[largest])
	if err == nil {
		err = f.addPicture(data)
	}
	if err != nil {
		f.note("Its picture %s %v.", f.byPart[largest].entry, damaged(err))
		return
	}
	f.note("Shown is its largest picture, %s.", f.byPart[largest].entry)
}
