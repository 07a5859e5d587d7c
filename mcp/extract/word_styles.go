package extract

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// wordStyles holds a document's styles by id.
type wordStyles map[string]*node

func newWordStyles(root *node) wordStyles {
	styles := wordStyles{}
	for style := range root.each("style") {
		styles[style.attribute("styleId")] = style
	}
	return styles
}

// property looks at a paragraph's or run's own properties, and then at its style and the styles that it is based on.
func (s wordStyles) property(own *node, style, group string, path ...string) *node {
	// Styles may be based on one another in a circle.
	const maxSteps = 20
	found := own.child(path...)
	for step := 0; found == nil && s[style] != nil && step < maxSteps; step++ {
		found = s[style].child(group).child(path...)
		style = s[style].child("basedOn").attribute("val")
	}
	return found
}

func (s wordStyles) look(own *node, paragraphStyle string) look {
	runStyle := own.child("rStyle").attribute("val")
	property := func(name string) *node {
		if found := s.property(own, runStyle, "rPr", name); found != nil {
			return found
		}
		return s.property(nil, paragraphStyle, "rPr", name)
	}
	return look{
		struck: property("strike").isOn() || property("dstrike").isOn(),
		hidden: property("vanish").isOn(),
		raised: property("vertAlign").attribute("val") == "superscript",
	}
}

// headingLevel is 0 for ordinary text. A style's id depends on Word's language, but its name does not.
func (s wordStyles) headingLevel(own *node, style string) int {
	name := strings.ToLower(cmp.Or(s[style].child("name").attribute("val"), style))
	if name == "title" {
		return 1
	}
	level := 0
	if number, ok := strings.CutPrefix(name, "heading"); ok {
		level = wholeNumber(number)
	}
	if outline := s.property(own, style, "pPr", "outlineLvl"); level == 0 && outline != nil {
		level = outline.number("val") + 1
	}
	if level < 0 || level > maxListLevel+1 {
		return 0
	}
	return level
}

// maxListLevel is the deepest level of a list or an outline, counted from 0.
const maxListLevel = 8

// wordLists numbers paragraphs as Word does. The numbers are not in the file, and yet people refer to them.
type wordLists map[string]*wordList

type wordList struct {
	levels [maxListLevel + 1]*node
	// counts has how many items each level has had. Lists with one definition continue one another.
	counts *[maxListLevel + 1]int
	// restarts has the number at which a level starts again, the first time that this list uses it.
	restarts map[int]int
}

func newWordLists(root *node) wordLists {
	definitions := map[string]wordList{}
	for definition := range root.each("abstractNum") {
		list := wordList{counts: new([maxListLevel + 1]int)}
		list.setLevels(definition.all("lvl"))
		definitions[definition.attribute("abstractNumId")] = list
	}
	lists := wordLists{}
	for instance := range root.each("num") {
		list, ok := definitions[instance.child("abstractNumId").attribute("val")]
		if !ok {
			continue
		}
		list.setLevels(instance.all("lvl"))
		list.restarts = map[int]int{}
		for override := range instance.each("lvlOverride") {
			if start := override.child("startOverride"); start != nil {
				list.restarts[override.number("ilvl")] = start.number("val")
			}
		}
		lists[instance.attribute("numId")] = &list
	}
	return lists
}

func (l *wordList) setLevels(levels []*node) {
	for _, level := range levels {
		if index := level.number("ilvl"); index >= 0 && index <= maxListLevel {
			l.levels[index] = level
		}
	}
}

func (l *wordList) start(level int) int { return l.levels[level].child("start").number("val") }

// nextLabel counts one more item, and returns what stands before its text.
func (l wordLists) nextLabel(id string, level int) string {
	list := l[id]
	if list == nil || level < 0 || level > maxListLevel {
		return ""
	}
	list.counts[level]++
	if start, ok := list.restarts[level]; ok {
		list.counts[level] = start - list.start(level) + 1
		delete(list.restarts, level)
	}
	clear(list.counts[level+1:])

	indent := strings.Repeat("  ", level)
	if list.levels[level].child("numFmt").attribute("val") == "bullet" {
		return indent + "- "
	}
	label := fmt.Sprintf("%.100s", list.levels[level].child("lvlText").attribute("val"))
	for above := range level + 1 {
		if list.counts[above] == 0 {
			list.counts[above] = 1
		}
		number := list.start(above) + list.counts[above] - 1
		format := list.levels[above].child("numFmt").attribute("val")
		label = strings.ReplaceAll(label, fmt.Sprint("%", above+1), listNumber(number, format))
	}
	if label == "" {
		return ""
	}
	return indent + label + " "
}

const (
	aiueo = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
	iroha = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"
)

// listNumber writes a number in a list's format, or in digits where that is not known.
func listNumber(number int, format string) string {
	digits := strconv.Itoa(number)
	nth := func(alphabet string) string {
		letters := []rune(alphabet)
		if number < 1 || number > len(letters) {
			return digits
		}
		return string(letters[number-1])
	}
	switch format {
	case "none":
		return ""
	case "decimalZero":
		return fmt.Sprintf("%02d", number)
	case "decimalFullWidth", "decimalFullWidth2":
		return width.Widen.String(digits)
	case "lowerLetter":
		return nth("abcdefghijklmnopqrstuvwxyz")
	case "upperLetter":
		return nth("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	case "decimalEnclosedCircle":
		return nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
	case "aiueo":
		return width.Narrow.String(nth(aiueo))
	case "aiueoFullWidth":
		return nth(aiueo)
	case "iroha":
		return width.Narrow.String(nth(iroha))
	case "irohaFullWidth":
		return nth(iroha)
	case "ideographTraditional":
		return nth("甲乙丙丁戊己庚辛壬癸")
	}
	if number < 1 || number > 99 {
		return digits
	}
	tens, ones := number/10, number%10
	switch format {
	case "lowerRoman", "upperRoman":
		roman := strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[tens] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[ones]
		if format == "upperRoman" {
			return strings.ToUpper(roman)
		}
		return roman
	case "japaneseCounting":
		return strings.Split(",十,二十,三十,四十,五十,六十,七十,八十,九十", ",")[tens] + strings.Split(",一,二,三,四,五,六,七,八,九", ",")[ones]
	case "ideographDigital":
		return strings.Map(func(digit rune) rune { return []rune("〇一二三四五六七八九")[digit-'0'] }, digits)
	}
	return digits
}
