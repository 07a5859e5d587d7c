package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var htmlBlocks = []string{"p", "div", "br", "li", "tr", "table", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}

// htmlLines returns the words of an HTML mail, with table cells kept apart and strike-outs marked.
func htmlLines(source string) []string {
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		// Only absurd nesting fails, and the source still has the words.
		return []string{source}
	}
	var text markedText
	addHTML(&text, document, look{}, false)
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = appendFilled(lines, strings.Join(strings.FieldsFunc(line, isHTMLSpace), " "))
	}
	return lines
}

func isHTMLSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\u00A0' }

func addHTML(text *markedText, element *html.Node, style look, keepsBreaks bool) {
	if element.Type == html.TextNode {
		words := element.Data
		if !keepsBreaks {
			words = strings.ReplaceAll(words, "\n", " ")
		}
		text.add(words, style)
		return
	}
	tag := element.Data
	if element.Type == html.CommentNode || slices.Contains([]string{"head", "script", "style", "rt", "rp"}, tag) {
		return
	}
	attributes := map[string]string{}
	for _, attribute := range element.Attr {
		attributes[attribute.Key] = attribute.Val
	}
	if tag == "s" || tag == "strike" || tag == "del" || strings.Contains(attributes["style"], "line-through") {
		style.struck = true
	}
	style.raised = style.raised || tag == "sup"
	isBlock := slices.Contains(htmlBlocks, tag)
	if isBlock {
		text.add("\n", look{})
	}
	if tag == "td" || tag == "th" {
		text.add(" | ", look{})
	}
	for child := range element.ChildNodes() {
		addHTML(text, child, style, keepsBreaks || tag == "pre")
	}
	if tag == "a" && element.FirstChild != nil && strings.Contains(attributes["href"], "://") {
		text.add(linkAfter(element.FirstChild.Data, attributes["href"]), look{})
	}
	if isBlock {
		text.add("\n", look{})
	}
}
