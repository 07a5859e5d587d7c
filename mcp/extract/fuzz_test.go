package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// survives runs a parser in this process, where the fuzzer can see its branches. Any
// input may be refused, but none may panic or take more memory than a worker has.
func survives(t *testing.T, parse func() (*reading, error)) {
	before := allocatedBytes()
	read, err := parse()
	if allocated := allocatedBytes() - before; allocated > memoryLimit {
		t.Fatalf("it took %d MB", allocated>>20)
	}
	if err == nil && strings.Contains(read.Unread, decoderFault) {
		t.Fatal(read.Unread)
	}
}

func allocatedBytes() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func unzipped(data []byte) (parts []string) {
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	for _, file := range archive.File {
		if content, _ := unzip(file); !strings.Contains(file.Name, "theme") {
			parts = append(parts, file.Name, string(content))
		}
	}
	return parts
}

// fuzzOffice replaces one part of a document at a time, since a changed zip would only fail its checksum.
func fuzzOffice(f *testing.F, parts []string) {
	for i := 1; i < len(parts); i += 2 {
		f.Add(uint8(i/2), parts[i])
	}
	f.Fuzz(func(t *testing.T, index uint8, content string) {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for i := 0; i < len(parts); i += 2 {
			part, _ := archive.CreateHeader(&zip.FileHeader{Name: parts[i]})
			if i == 2*int(index)%len(parts) {
				fmt.Fprint(part, content)
			} else {
				fmt.Fprint(part, parts[i+1])
			}
		}
		_ = archive.Close()
		survives(t, func() (*reading, error) { return decode(task{}, data.Bytes()) })
	})
}

func FuzzWord(f *testing.F)     { fuzzOffice(f, wordParts) }
func FuzzSlides(f *testing.F)   { fuzzOffice(f, slideParts) }
func FuzzWorkbook(f *testing.F) { fuzzOffice(f, unzipped(designWorkbook())) }

func FuzzOldWorkbook(f *testing.F) {
	f.Add(oldWorkbookStream())
	f.Fuzz(func(t *testing.T, stream []byte) {
		read := &reading{}
		survives(t, func() (*reading, error) { return read, read.readOldWorkbook(stream) })
	})
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`[>999]#,"K";[Red]\-0.0%;@`, 1021.5)
	f.Add(`[$-411]ggge"年"m/d(aaa) h:mm`, 46402.5)
	formats := newNumberFormats()
	f.Fuzz(func(t *testing.T, code string, number float64) {
		formats.codes[164] = code
		clear(formats.parsed)
		formats.scratch = nil
		survives(t, func() (*reading, error) {
			if cell := formats.byID(164).cell(number); cell.Value == "" {
				t.Error("the value was lost")
			}
			return &reading{}, nil
		})
	})
}

func FuzzOutlookBody(f *testing.F) {
	f.Add(rtfBody)
	f.Add([]byte(`00000000MELA0000{\rtf1\uc2\u-3 ab{\*\x y}\'41}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		root, read := newStorage(), &reading{}
		root.streams[outlookProperties] = data
		root.streams[streamName(propertyRTFBody, "0102")] = data
		survives(t, func() (*reading, error) { return read, read.readOutlookMail(root) })
	})
}

func FuzzWholeFile(f *testing.F) {
	locked := makeWorkbook(func(*excelize.File) {}, excelize.Options{Password: "secret"})
	for _, seed := range [][]byte{japaneseMail, zipped("a/b.txt", "x", "c.eml", "To: d\n\ne"), locked, quoteCSV, tiffOfWidths(1, 2), metafileOf("a")} {
		f.Add(seed, false)
	}
	f.Add([]byte("sep=;\na;\"b\nc\"\n"), true)
	f.Fuzz(func(t *testing.T, data []byte, asCells bool) {
		tiffPages(data)
		job := task{Request: Request{Name: "a.eml", Inside: true}, AsText: true, AsCells: asCells, CacheFolder: testDecoder.cacheFolder}
		survives(t, func() (*reading, error) { return decode(job, data) })
	})
}

// This goes through real workers, and so covers the libraries and the limits too.
func TestDamagedFilesCostOneErrorAtMost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, whole := range [][]byte{mixedPDF, blankPNG(50, 50), tiffOfWidths(5, 6), japaneseMail, windowsArchive()} {
		for range 4 {
			data := slices.Clone(whole[:len(whole)-random.IntN(len(whole)/4)])
			for range 3 {
				data[8+random.IntN(len(data)-8)] = byte(random.Uint32())
			}
			_, err := tryRead(t, Request{Inside: true}, data)
			if err != nil && strings.Contains(err.Error(), "could not be read") {
				t.Errorf("%.20q: %v", data, err)
			}
		}
	}
}
