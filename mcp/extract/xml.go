package extract

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxXMLDepth = 200
	// maxHeldElements bounds a tree, which takes many times the memory of its XML.
	maxHeldElements = 2_000_000
)

// node is an XML element, named without its prefix. A nil node acts as an
// empty one, so that a path through parts that may be missing needs no checks.
type node struct {
	name       string
	attributes []xml.Attr
	children   []*node
	content    string
}

// visitor is offered each element as it ends. One that it takes is left out of
// the tree, so that a sheet of a million rows is never held whole.
type visitor func(parent, element *node) (taken bool, err error)

// parseXML returns the root element. Loose XML may leave <br> open, as Office's old drawings do.
func parseXML(source io.Reader, isLoose bool, visit visitor) (*node, error) {
	decoder := xml.NewDecoder(bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop))))
	decoder.CharsetReader = charsetReader
	decoder.Strict = !isLoose
	document := &node{}
	open := []*node{document}
	// heldBefore has the count of held elements at the start of each open one.
	var heldBefore []int
	var held int
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if len(open) > 1 || len(document.children) == 0 {
				return nil, io.ErrUnexpectedEOF
			}
			return document.children[0], nil
		}
		if err != nil {
			return nil, err
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.CharData:
			if len(current.children) == 0 || isLoose {
				current.content += string(token)
			}
		case xml.StartElement:
			if isLoose && token.Name.Local == "br" {
				current.content += "\n"
				continue
			}
			open = append(open, &node{name: token.Name.Local, attributes: token.Attr})
			heldBefore = append(heldBefore, held)
			held++
			if len(open) > maxXMLDepth || held > maxHeldElements {
				return nil, tooLarge("%d XML elements in a part, nested %d deep", maxHeldElements, maxXMLDepth)
			}
		case xml.EndElement:
			if isLoose && token.Name.Local == "br" {
				continue
			}
			if current == document || token.Name.Local != current.name {
				return nil, errors.New("an XML element ends out of turn")
			}
			open = open[:len(open)-1]
			taken, err := open[len(open)-1].adopt(current, visit)
			if err != nil {
				return nil, err
			}
			if taken {
				held = heldBefore[len(heldBefore)-1]
			}
			heldBefore = heldBefore[:len(heldBefore)-1]
		}
	}
}

// adopt adds a finished element to its parent, unless the visitor takes it.
func (n *node) adopt(child *node, visit visitor) (taken bool, err error) {
	if child.name == "AlternateContent" {
		// Office writes some things twice, for new programs and for old ones. Once is enough.
		chosen := child.child("Choice").orEmpty()
		if len(chosen.children) == 0 {
			chosen = child.child("Fallback").orEmpty()
		}
		child.children = chosen.children
	}
	if visit != nil {
		taken, err = visit(n, child)
	}
	if !taken {
		n.children = append(n.children, child)
	}
	return taken, err
}

// charsetReader decodes a named encoding. UTF-16 has been decoded already, by its byte order mark.
func charsetReader(name string, source io.Reader) (io.Reader, error) {
	if strings.EqualFold(name, "utf-16") {
		return source, nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(source), nil
}

func (n *node) orEmpty() *node {
	if n == nil {
		return &node{}
	}
	return n
}

// child follows a path of names, taking the first element of each.
func (n *node) child(names ...string) *node {
	for _, name := range names {
		if n == nil {
			return nil
		}
		index := slices.IndexFunc(n.children, func(child *node) bool { return child.name == name })
		if index < 0 {
			return nil
		}
		n = n.children[index]
	}
	return n
}

// each yields the children with that name.
func (n *node) each(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, child := range n.orEmpty().children {
			if child.name == name && !yield(child) {
				return
			}
		}
	}
}

// all returns the elements with one of the names at any depth, without looking inside them.
func (n *node) all(names ...string) []*node {
	var found []*node
	for _, child := range n.orEmpty().children {
		if slices.Contains(names, child.name) {
			found = append(found, child)
		} else {
			found = append(found, child.all(names...)...)
		}
	}
	return found
}

// first returns the first element with that name at any depth.
func (n *node) first(name string) *node {
	for _, child := range n.orEmpty().children {
		if child.name == name {
			return child
		}
		if found := child.first(name); found != nil {
			return found
		}
	}
	return nil
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return n.content
}

// allText returns the text of an element and of all that it holds.
func (n *node) allText() string {
	var text strings.Builder
	text.WriteString(n.text())
	for _, child := range n.orEmpty().children {
		text.WriteString(child.allText())
	}
	return text.String()
}

func (n *node) attribute(name string) string {
	if n == nil {
		return ""
	}
	for _, attribute := range n.attributes {
		if attribute.Name.Local == name && attribute.Name.Space != "xmlns" {
			return attribute.Value
		}
	}
	return ""
}

// reference returns a prefixed attribute such as r:id, which may stand beside a plain id.
func (n *node) reference(name string) string {
	for _, attribute := range n.orEmpty().attributes {
		if attribute.Name.Local == name && attribute.Name.Space != "" {
			return attribute.Value
		}
	}
	return ""
}

// number returns an attribute as a whole number, or 0.
func (n *node) number(name string) int { return wholeNumber(n.attribute(name)) }

func wholeNumber(text string) int {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0
	}
	return int(number)
}

// is reports whether an attribute is set to true.
func (n *node) is(name string) bool {
	value := n.attribute(name)
	return value == "1" || value == "true"
}

// isOn reads a switch such as <strike/>, which is on unless its value says otherwise.
func (n *node) isOn() bool {
	return n != nil && !slices.Contains([]string{"0", "false", "off"}, n.attribute("val"))
}
