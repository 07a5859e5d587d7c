package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"backlog-mcp/internal/shareddata"
	"backlog-mcp/mcp/worker"
)

// testDecoder is shared, so that the PDF engine is compiled once.
var testDecoder Decoder

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	home, err := os.MkdirTemp("", "extract-test-")
	if err != nil {
		panic(err)
	}
	testDecoder = NewDecoder(home)
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// outcome is a file as a model would get it.
type outcome struct {
	Content
	text     string
	pictures [][]byte
	original []byte
}

// tryRead goes through a real worker.
func tryRead(t testing.TB, request Request, data []byte) (outcome, error) {
	var body bytes.Buffer
	content, err := testDecoder.Read(t.Context(), request, readerOf(data), &body)
	got := outcome{Content: content}
	for _, section := range content.Sections {
		data := body.Next(int(section.Length))
		switch {
		case section.Kind == Picture:
			got.pictures = append(got.pictures, data)
		case section.Kind == Original:
			got.original = data
		case section.Label != "" && section.Kind != SheetObjects:
			got.text += "[" + section.Label + "]\n" + string(data)
		default:
			got.text += string(data)
		}
	}
	return got, err
}

func mustRead(t testing.TB, request Request, data []byte) outcome {
	t.Helper()
	got, err := tryRead(t, request, data)
	if err != nil || got.Unread != "" {
		t.Fatalf("%+v: %v %s", request, err, got.Unread)
	}
	return got
}

func wantText(t testing.TB, data []byte, want string) outcome {
	t.Helper()
	got := mustRead(t, Request{}, data)
	if want = strings.TrimPrefix(want, "\n"); got.text != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.text, want)
	}
	return got
}

func wantAll(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.2000s", want, text)
		}
	}
}

// zipped takes names and contents in turn.
func zipped(files ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		part, _ := archive.Create(files[i])
		_, _ = io.WriteString(part, files[i+1])
	}
	_ = archive.Close()
	return data.Bytes()
}

// links takes "id kind target" for each link of a part.
func links(each ...string) string {
	xml := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for _, link := range each {
		words := strings.Fields(link)
		mode := "Internal"
		if strings.HasPrefix(words[2], "https:") {
			mode = "External"
		}
		xml += fmt.Sprintf(`<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target=%q TargetMode=%q/>`,
			words[0], words[1], words[2], mode)
	}
	return xml + "</Relationships>"
}

func blankPNG(width, height int) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height)))
	return data.Bytes()
}

func sizeOf(t testing.TB, encoded []byte) image.Point {
	t.Helper()
	config, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil || len(encoded) > MaxImageBytes {
		t.Fatalf("a picture of %d bytes: %v", len(encoded), err)
	}
	return image.Pt(config.Width, config.Height)
}

// publicSample reads one of the public test files that are kept beside the project, if they are there.
func publicSample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(shareddata.Path(t, "sample-files", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
