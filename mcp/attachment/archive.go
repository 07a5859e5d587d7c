package attachment

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

const (
	maxXMLDepth = 100
	// Sheets are read as a stream. The other parts are held whole, at many times their size.
	// The lists of texts and of formulas grow with the cells.
	maxPerCellElements = 5_000_000
	maxOtherElements   = 1_000_000
)

// checkArchive refuses a workbook that would take memory out of all proportion
// to its size, and one whose sheet breaks off, which the library reads as complete.
func checkArchive(ctx context.Context, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	// The zip reader fails on a part that is longer than it declares.
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
			return tooLarge("%d MB unpacked", maxUnpacked>>20)
		}
	}
	for _, part := range archive.File {
		name, most, holdsCells := strings.ToLower(part.Name), maxOtherElements, true
		switch {
		case path.Dir(name) == "xl/worksheets" && path.Ext(name) == ".xml":
			most = maxUnpacked
		case name == "xl/sharedstrings.xml" || name == "xl/calcchain.xml":
			most = maxPerCellElements
		default:
			holdsCells = false
		}
		switch err := checkXML(ctx, part, most); {
		case errors.Is(err, ErrTooLarge) || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case err != nil && holdsCells:
			return damaged(fmt.Errorf("%s: %w", part.Name, err))
		}
	}
	return nil
}

func checkXML(ctx context.Context, part *zip.File, mostElements int) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	for depth, elements := 0, 0; ctx.Err() == nil; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		} else if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth, elements = depth+1, elements+1
		case xml.EndElement:
			depth--
		}
		if depth > maxXMLDepth || elements > mostElements {
			return tooLarge("%d XML elements in a part, nested %d deep", mostElements, maxXMLDepth)
		}
	}
	return nil
}
