package extract

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// This file reads Outlook's .msg, where each property of a mail is a stream named by its number. See [MS-OXMSG].

// outlookProperties is the stream with the properties of fixed size.
const outlookProperties = "__properties_version1.0"

const (
	propertySubject       = 0x0037
	propertySent          = 0x0039
	propertyRecipientKind = 0x0C15
	propertySenderName    = 0x0C1A
	propertySenderAddress = 0x0C1F
	propertyShownCc       = 0x0E03
	propertyShownTo       = 0x0E04
	propertyReceived      = 0x0E06
	propertyBody          = 0x1000
	propertyRTFBody       = 0x1009
	propertyHTMLBody      = 0x1013
	propertyName          = 0x3001
	propertyAddress       = 0x3003
	propertyAttached      = 0x3701
	propertyShortFileName = 0x3704
	propertyFileName      = 0x3707
	propertySMTPAddress   = 0x39FE
	propertyHTMLCodePage  = 0x3FDE
	propertyCodePage      = 0x3FFD
	propertySenderSMTP    = 0x5D01
)

// outlookItem is a mail, or one of its recipients or attachments.
type outlookItem struct {
	*storage
	mail *mailText
	// encoding is that of the texts which are not in Unicode.
	encoding string
}

func (r *reading) readOutlookMail(root *storage) error {
	mail := &mailText{reading: r}
	mail.readOutlookItem(root, 0)
	mail.finish()
	return nil
}

func (m *mailText) readOutlookItem(folder *storage, depth int) {
	item := outlookItem{storage: folder, mail: m}
	item.encoding = codePageName(item.number(propertyCodePage))
	m.addHeader("From", item.person(propertySenderName, propertySenderSMTP, propertySenderAddress))
	recipients := map[uint64][]string{}
	for _, recipient := range item.children("__recip") {
		kind := recipient.number(propertyRecipientKind) & 3
		recipients[kind] = appendFilled(recipients[kind], recipient.person(propertyName, propertySMTPAddress, propertyAddress))
	}
	m.addHeader("To", cmp.Or(strings.Join(recipients[1], ", "), item.text(propertyShownTo)))
	m.addHeader("Cc", cmp.Or(strings.Join(recipients[2], ", "), item.text(propertyShownCc)))
	m.addHeader("Bcc", strings.Join(recipients[3], ", "))
	if ticks := cmp.Or(item.number(propertySent), item.number(propertyReceived)); ticks != 0 {
		const ticksPerSecond, secondsFrom1601 = 10_000_000, 11_644_473_600
		m.addHeader("Date", time.Unix(int64(ticks/ticksPerSecond)-secondsFrom1601, 0).UTC().Format(time.RFC1123Z))
	}
	m.addHeader("Subject", item.text(propertySubject))
	m.body = item.body()

	for _, attached := range item.children("__attach") {
		name := cmp.Or(attached.text(propertyFileName), attached.text(propertyShortFileName), attached.text(propertyName))
		inner := attached.folders[streamName(propertyAttached, "000D")]
		switch data := attached.binary(propertyAttached); {
		case data != nil:
			m.attach(name, data)
		case inner != nil && inner.streams[outlookProperties] != nil && depth < maxDepth:
			// An attached mail is no file of its own, so it is shown in place.
			forwarded := &mailText{reading: m.reading}
			forwarded.readOutlookItem(inner, depth+1)
			m.body = slices.Concat(m.body, []string{"", "[attached mail]"}, forwarded.lines())
		default:
			m.head = append(m.head, tagged("attachment that is not read", cmp.Or(name, "unnamed")))
		}
	}
}

func (i outlookItem) body() []string {
	plain := appendFilled(nil, strings.TrimRight(i.text(propertyBody), "\n"))
	source := i.text(propertyHTMLBody)
	if data := i.binary(propertyHTMLBody); data != nil {
		source = i.mail.decode(data, codePageName(i.number(propertyHTMLCodePage)))
	}
	formatted := htmlLines(source)
	if packed := i.binary(propertyRTFBody); len(plain)+len(formatted) == 0 && packed != nil {
		rtf, err := unpackRTF(packed)
		if err != nil {
			i.mail.note("Its body is damaged, and is left out.")
		}
		formatted = i.mail.rtfLines(rtf)
	}
	if len(plain) == 0 || slices.ContainsFunc(formatted, hasStrikeOut) {
		return formatted
	}
	return plain
}

func (i outlookItem) children(prefix string) []outlookItem {
	var items []outlookItem
	for _, name := range slices.Sorted(maps.Keys(i.folders)) {
		if strings.HasPrefix(name, prefix) {
			items = append(items, outlookItem{storage: i.folders[name], mail: i.mail, encoding: i.encoding})
		}
	}
	return items
}

func streamName(property int, kind string) string {
	return fmt.Sprintf("__substg1.0_%04X%s", property, kind)
}

func (i outlookItem) binary(property int) []byte { return i.streams[streamName(property, "0102")] }

func (i outlookItem) text(property int) string {
	if wide := i.streams[streamName(property, "001F")]; wide != nil {
		return string(withLineFeeds([]byte(fromUTF16(wide))))
	}
	return i.mail.decode(bytes.TrimRight(i.streams[streamName(property, "001E")], "\x00"), i.encoding)
}

// number returns a whole number or a time, or 0.
func (i outlookItem) number(property int) uint64 {
	const rowBytes, kindInteger, kindTime = 16, 0x0003, 0x0040
	table := i.streams[outlookProperties]
	// The header's length differs between items, so rows are counted from the end.
	for end := len(table); end >= rowBytes; end -= rowBytes {
		row := table[end-rowBytes : end]
		switch int(binary.LittleEndian.Uint32(row)) {
		case property<<16 | kindInteger:
			return uint64(binary.LittleEndian.Uint32(row[8:]))
		case property<<16 | kindTime:
			return binary.LittleEndian.Uint64(row[8:])
		}
	}
	return 0
}

func (i outlookItem) person(nameProperty, smtpProperty, addressProperty int) string {
	name := i.text(nameProperty)
	address := cmp.Or(i.text(smtpProperty), i.text(addressProperty))
	// Exchange's own addresses, which have no @, mean nothing to a reader.
	if !strings.Contains(address, "@") || address == name {
		return name
	}
	return strings.TrimSpace(name + " <" + address + ">")
}

// codePageName returns the encoding that Windows knows by a number, or "" to have it detected.
func codePageName(page uint64) string {
	if page == 874 || page >= 1250 && page <= 1258 {
		return fmt.Sprint("windows-", page)
	}
	return map[uint64]string{
		932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 28591: "iso-8859-1", 51932: "euc-jp", 65001: "utf-8",
	}[page]
}
