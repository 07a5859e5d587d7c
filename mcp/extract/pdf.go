package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/text/unicode/norm"
)

// engine is PDFium, started for the first PDF. An archive may hold many.
var engine pdfium.Pdfium

// startEngine compiles PDFium, which takes seconds unless cacheFolder has the result of an earlier run.
func startEngine(cacheFolder string) error {
	const wasmPageBytes, engineMemory = 64 << 10, 512 << 20
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(engineMemory / wasmPageBytes)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			Context:       experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4)),
			MaxTotal:      1,
			RuntimeConfig: config,
			// Without these, the engine is given the whole disk and our standard output.
			FSConfig: wazero.NewFSConfig(),
			Stdout:   io.Discard,
			Stderr:   io.Discard,
		})
	}
	var pool pdfium.Pool
	cache, err := wazero.NewCompilationCacheWithDir(cacheFolder)
	if err == nil {
		pool, err = start(config.WithCompilationCache(cache))
	}
	if err != nil {
		// A full disk or a broken cache costs only time, and the next run makes a new one.
		_ = os.RemoveAll(cacheFolder)
		pool, err = start(config)
	}
	if err == nil {
		engine, err = pool.GetInstanceWithContext(context.Background())
	}
	return err
}

type pdfFile struct {
	*reading
	document references.FPDF_DOCUMENT
}

func (r *reading) readPDF(data []byte) error {
	if engine == nil {
		if err := startEngine(r.job.CacheFolder); err != nil {
			return fmt.Errorf("could not be read, since the PDF engine did not start: %w", err)
		}
	}
	// As a reader, the file is not copied into the engine's memory.
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: readerOf(data), FileReaderSize: int64(len(data))})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return errPassword
	}
	if err != nil {
		return damaged(err)
	}
	file := pdfFile{reading: r, document: opened.Document}
	attached := file.listAttachments()
	if r.job.Entry != "" {
		return nil
	}
	defer engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: file.document}) //nolint:errcheck // it only frees memory
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.document})
	if err != nil {
		return damaged(err)
	}
	if err := r.choosePage(count.PageCount); err != nil {
		return err
	}
	if r.Page > 0 {
		return file.showPage(r.Page)
	}
	if len(attached) > 0 && r.job.FromPage == 0 {
		r.addLines(Lines, "", attached)
	}
	return file.readPages()
}

func (f pdfFile) readPages() error {
	var length int
	first := max(f.job.FromPage, 1)
	for number := first; number <= f.Pages; number++ {
		hasEnough := f.job.Enough > 0 && length >= f.job.Enough
		if hasEnough || length > maxUnpacked || f.isOutOfTime() && number > first {
			f.NextPage = number
			break
		}
		lines, err := f.pageLines(number)
		length += len(strings.Join(lines, ""))
		if err != nil {
			lines = []string{"[This page is damaged.]"}
		}
		if len(lines) == 0 && !f.job.AsText {
			lines = []string{"[no text; page shows it as a picture]"}
			f.note("Pages without text, such as scans, are not searched by keyword.")
		}
		f.addLines(PageLines, fmt.Sprint("page ", number), lines)
	}
	isScan := length == 0 && f.job.FromPage == 0 && f.NextPage == 0 && f.Pages > 0
	if isScan && !f.job.AsText {
		f.Sections, f.bodies, f.Notes = nil, nil, nil
		f.note("It has no text, as a scan has none, so its pages come as pictures.")
		f.Page = 1
		return f.showPage(1)
	}
	f.note("Figures and strike-outs are not in the text; page shows any page as a picture.")
	return nil
}

func (f pdfFile) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: number - 1}}
}

// showPage adds a page's picture. If the picture lacks some of the page's words, it adds them too.
func (f pdfFile) showPage(number int) error {
	drawn, err := engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: f.page(number), Width: MaxEdge, Height: MaxEdge,
		RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true, Document: &f.document,
	})
	if err != nil {
		return damaged(err)
	}
	defer drawn.Cleanup()
	if err := f.addImage(drawn.Result.RenderedImage); err != nil {
		return err
	}
	text, err := f.loadText(number)
	if err != nil {
		return damaged(err)
	}
	defer text.close()
	if !text.lacksFont() {
		return nil
	}
	lines, err := f.pageLines(number)
	f.addLines(PageLines, "", lines)
	f.note("The file does not carry this page's font, so words are missing from the picture. text has them all.")
	return damaged(err)
}

// pageText is the letters of one page.
type pageText struct {
	page    requests.Page
	letters references.FPDF_TEXTPAGE
	count   int
}

func (f pdfFile) loadText(number int) (pageText, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: f.page(number)})
	if err != nil {
		return pageText{}, err
	}
	count, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return pageText{}, err
	}
	return pageText{page: f.page(number), letters: loaded.TextPage, count: max(count.Count, 0)}, nil
}

func (t pageText) close() {
	_, _ = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.letters})
}

// lacksFont reports whether a page has letters that the engine's own Latin fonts cannot stand in for.
func (t pageText) lacksFont() bool {
	for index := range t.count {
		if letter := t.letterAt(index); !unicode.IsLetter(letter) || unicode.Is(unicode.Latin, letter) {
			continue
		}
		object, err := engine.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: t.letters, Index: index})
		if err != nil {
			continue
		}
		font, err := engine.FPDFTextObj_GetFont(&requests.FPDFTextObj_GetFont{PageObject: object.TextObject})
		if err != nil {
			continue
		}
		embedded, err := engine.FPDFFont_GetIsEmbedded(&requests.FPDFFont_GetIsEmbedded{Font: font.Font})
		if err == nil && !embedded.IsEmbedded {
			return true
		}
	}
	return false
}

func (f pdfFile) pageLines(number int) ([]string, error) {
	text, err := f.loadText(number)
	if err != nil {
		return nil, err
	}
	defer text.close()
	got, err := engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: text.letters, Count: text.count})
	if err != nil {
		return nil, err
	}
	words := got.Text
	if strings.ContainsFunc(words, isJapanese) && text.hasColumns() {
		words = text.inColumns()
	}
	if strings.ContainsRune(words, unicode.ReplacementChar) {
		f.note("Each \uFFFD is a letter whose font does not say which it is; page shows it.")
	}
	var lines []string
	for line := range strings.Lines(tidyPDFText(words)) {
		lines = appendFilled(lines, strings.TrimRight(line, " \n"))
	}
	return append(lines, f.annotations(number)...), nil
}

// tidyPDFText undoes what only typesetting put into a text.
func tidyPDFText(text string) string {
	var tidy strings.Builder
	for _, letter := range text {
		switch {
		case letter == 0:
		case letter == '\r':
			tidy.WriteByte('\n')
		case letter == 2 || letter == 0xFFFE:
			// PDFium's mark for a hyphen at the end of a line.
			tidy.WriteByte('-')
		case unicode.Is(unicode.Radical, letter), letter >= 'ﬀ' && letter <= 'ﬆ', isVerticalForm(letter):
			// Fonts give the radical ⼀ for the kanji 一, and one letter for fi.
			tidy.WriteString(norm.NFKC.String(string(letter)))
		default:
			tidy.WriteRune(letter)
		}
	}
	return tidy.String()
}

func isVerticalForm(letter rune) bool {
	return letter >= 0xFE10 && letter <= 0xFE19 || letter >= 0xFE30 && letter <= 0xFE48
}

// annotations returns a line for each comment, strike-out and filled form field, which are not part of a page's text.
func (f pdfFile) annotations(number int) []string {
	count, err := engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: f.page(number)})
	if err != nil {
		return nil
	}
	var lines []string
	for index := range count.Count {
		got, err := engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: f.page(number), Index: index})
		if err != nil {
			continue
		}
		if line := annotationLine(got.Annotation); line != "" {
			lines = append(lines, line)
		}
		_, _ = engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
	}
	return lines
}

func annotationLine(annotation references.FPDF_ANNOTATION) string {
	value := func(key string) string {
		got, err := engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key})
		if err != nil {
			return ""
		}
		return oneLine(got.Value)
	}
	switch value("Subtype") {
	case "Link", "Popup":
		return ""
	case "Widget":
		return tagged(strings.TrimSpace("field "+value("T")), value("V"))
	case "StrikeOut":
		return tagged(by("struck out", value("T")), cmp.Or(value("Contents"), "some words; page shows which"))
	}
	return tagged(by("comment", value("T")), value("Contents"))
}

// listAttachments makes entries of the files that a PDF carries, and returns a line for each.
func (f pdfFile) listAttachments() []string {
	count, err := engine.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: f.document})
	if err != nil {
		return nil
	}
	var lines []string
	for index := range count.AttachmentCount {
		got, err := engine.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: f.document, Index: index})
		if err != nil {
			continue
		}
		name := "attachment"
		if named, err := engine.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: got.Attachment}); err == nil {
			name = cmp.Or(named.Name, name)
		}
		name = f.entries.add(name, func() ([]byte, error) {
			file, err := engine.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: got.Attachment})
			if err != nil {
				return nil, err
			}
			return file.Contents, nil
		})
		lines = append(lines, tagged("attachment", name))
	}
	return lines
}
