package extract

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

var quoteCSV = encoded("品名,金額\r\n保守作業の一式,100\r\n", japanese.ShiftJIS)

func inJIS(text string) string {
	return "=?ISO-2022-JP?B?" + base64.StdEncoding.EncodeToString(encoded(text, japanese.ISO2022JP)) + "?="
}

var japaneseMail = []byte(strings.ReplaceAll(`From: `+inJIS("佐藤")+` <sato@example.com>
Subject: `+inJIS("お見積")+`
 `+inJIS("の件")+`
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain; charset=ISO-2022-JP

`+string(encoded("添付をご確認ください。", japanese.ISO2022JP))+`
--inner
Content-Type: text/html

<p>the same again</p>
--inner--
--outer
Content-Type: text/csv; charset=Shift_JIS; name="`+inJIS("見積.csv")+`"
Content-Transfer-Encoding: base64

`+base64.StdEncoding.EncodeToString(quoteCSV)+`
--outer
Content-Type: message/rfc822

Subject: earlier
Content-Type: text/html

<style>p{}</style><table><tr><td><s>10</s>50<td>20</table><a href="https://example.com/">here</a>
--outer--
`, "\n", "\r\n"))

func TestMail(t *testing.T) {
	got := mustRead(t, Request{Name: "a.eml"}, japaneseMail)
	wantAll(t, got.text, "From: 佐藤 <sato@example.com>\nSubject: お見積の件\n[attachment: 見積.csv (31 bytes)]\n", "\n\n添付をご確認ください。\n")
	if strings.Contains(got.text, "the same again") {
		t.Error("the body came twice")
	}
	quote := mustRead(t, Request{Name: "a.eml", Entry: "見積.csv", Original: true}, japaneseMail)
	if quote.text != "品名,金額\n保守作業の一式,100\n" || !bytes.Equal(quote.original, quoteCSV) {
		t.Errorf("the attachment is %q, stored as %q", quote.text, quote.original)
	}
	wantAll(t, mustRead(t, Request{Name: "a.eml", Entry: "message.eml"}, japaneseMail).text, "| ~~10~~50 | 20\nhere <https://example.com/>\n")
	cut := mustRead(t, Request{Name: "a.eml"}, japaneseMail[:len(japaneseMail)-30])
	wantAll(t, cut.text+fmt.Sprint(cut.Notes), "添付をご確認ください。", "breaks off")
}

func TestAttachmentNamesInJapaneseEncodings(t *testing.T) {
	for _, parameter := range []string{
		"filename*=shift_jis''%94%5B%95i.csv",
		"filename*0*=ISO-2022-JP'ja'%1B%24BG%3C;\r\n filename*1*=IJ%1B%28B; filename*2=.csv",
		"filename*=UTF-8''%E7%B4%8D%E5%93%81.csv",
		`filename="` + inJIS("納品.csv") + `"`,
	} {
		mail := "From: a@example.com\r\nSubject: a\r\nContent-Disposition: attachment; " + parameter + "\r\n\r\na,b"
		wantAll(t, mustRead(t, Request{Name: "a.eml"}, []byte(mail)).text, "[attachment: 納品.csv (")
	}
}

// packedRTF repeats the start of the format's dictionary, and has the rest byte by byte.
func packedRTF(rest string) []byte {
	const start = `{\rtf1\ansi`
	items := []string{"\x00\x09"}
	for i := range len(rest) {
		items = append(items, rest[i:i+1])
	}
	end := (len(rtfDictionary) + len(start) + len(rest)) << 4
	items = append(items, string([]byte{byte(end >> 8), byte(end)}))
	packed := []byte("\x00\x00\x00\x00\x00\x00\x00\x00LZFu\x00\x00\x00\x00")
	var flagsAt int
	for i, item := range items {
		if i%8 == 0 {
			flagsAt = len(packed)
			packed = append(packed, 0)
		}
		packed[flagsAt] |= byte(len(item)-1) << (i % 8)
		packed = append(packed, item...)
	}
	return packed
}

var rtfBody = packedRTF(`\ansicpg932{\fonttbl{\f0 Meiryo;}}\'8f\'e3\'8c\'c0{\strike 10}50\u20214?\par end}`)

func TestOutlookMailInACodePageWithOnlyRTF(t *testing.T) {
	if len(rtfDictionary) != 207 {
		t.Fatalf("the dictionary has %d bytes", len(rtfDictionary))
	}
	root, attached := newStorage(), newStorage()
	root.streams[outlookProperties] = append(make([]byte, 32), "\x03\x00\xFD\x3F\x00\x00\x00\x00\xA4\x03\x00\x00\x00\x00\x00\x00"...)
	root.streams[streamName(propertySubject, "001E")] = encoded("仕様", japanese.ShiftJIS)
	root.streams[streamName(propertyRTFBody, "0102")] = rtfBody
	attached.streams[streamName(propertyFileName, "001F")] = encoded("見積.csv", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM))
	attached.streams[streamName(propertyAttached, "0102")] = quoteCSV
	root.folders["__attach_version1.0_#00000000"] = attached
	read := &reading{}
	err := read.readOutlookMail(root)
	if want := "Subject: 仕様\n[attachment: 見積.csv (31 bytes)]\n\n上限~~10~~50件\nend\n"; err != nil || string(read.bodies[0]) != want {
		t.Errorf("got %q, %v", read.bodies, err)
	}
}

func windowsArchive() []byte {
	return zipped(
		string(encoded(`納品\表示仕様.docx`, japanese.ShiftJIS)), string(zipped(wordParts...)),
		"logs/", "",
		"logs/app.log", "first\n",
		"logs/app.log", "second\n",
		"old/app.log", "third\n",
		"か\u3099そ\u3099う.bin", "\x00\x01\x02",
	)
}

func TestArchive(t *testing.T) {
	data := windowsArchive()
	wantAll(t, mustRead(t, Request{}, data).text, "納品/表示仕様.docx (", "logs/app.log (6 bytes)\nlogs/app (2).log (7 bytes)\n", "がぞう.bin")
	for entry, want := range map[string]string{"納品/表示仕様.docx": "概要", "表示仕様.DOCX": "概要", "logs/app (2).log": "second", `old\app.log`: "third"} {
		wantAll(t, mustRead(t, Request{Entry: entry}, data).text, want)
	}
	if got := mustRead(t, Request{Entry: "納品/表示仕様.docx/image1.png"}, data); got.Name != "納品/表示仕様.docx/image1.png" || len(got.pictures) != 1 {
		t.Errorf("the picture inside is %+v", got.Content)
	}
	if got, err := tryRead(t, Request{Entry: "がぞう.bin"}, data); err != nil || got.Unread == "" || string(got.original) != "\x00\x01\x02" {
		t.Errorf("an entry that is not read gave %+v, %v", got, err)
	}
	for entry, want := range map[string]string{"app.log": "logs/app.log, old/app.log", "none": "It has: 納品/表示仕様.docx", "old/app.log/x": "no files inside"} {
		_, err := tryRead(t, Request{Entry: entry}, data)
		wantAll(t, fmt.Sprint(err), want)
	}
	text, err := testDecoder.Text(t.Context(), "a.zip", data)
	wantAll(t, fmt.Sprint(text, err), "注意書き", "third")
}

func TestLockedEntryNamesThePassword(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "a.txt", Flags: 1})
	_ = archive.Close()
	wantAll(t, mustRead(t, Request{}, data.Bytes()).text, "[password]")
	_, err := tryRead(t, Request{Entry: "a.txt"}, data.Bytes())
	wantAll(t, fmt.Sprint(err), "holds a.txt, which is protected by a password")
}

func TestCompressedLogReadsAsText(t *testing.T) {
	var data bytes.Buffer
	packer := gzip.NewWriter(&data)
	_, _ = packer.Write([]byte("起動しました\n"))
	_ = packer.Close()
	wantText(t, data.Bytes(), "起動しました\n")
}
