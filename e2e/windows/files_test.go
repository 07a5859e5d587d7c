//go:build wine

package windows

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// onePagePDF is the least that a PDF with a line of text needs.
func onePagePDF(text string) []byte {
	content := "BT /F1 18 Tf 20 50 Td (" + text + ") Tj ET"
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 100] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
	}
	var file, offsets strings.Builder
	file.WriteString("%PDF-1.4\n")
	for n, object := range objects {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", n+1, object)
	}
	fmt.Fprintf(&file, "xref\n0 6\n0000000000 65535 f \n%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", &offsets, file.Len())
	return []byte(file.String())
}

func TestAPDFIsAttachedReadAndSaved(t *testing.T) {
	_, user := userAtLevel(t, settings.Write, demo.Options{})
	folder := filepath.Join(user.UserDir, "資料")
	must(t, os.Mkdir(folder, 0o700))
	path := filepath.Join(folder, "仕様書.pdf")
	must(t, os.WriteFile(path, onePagePDF("The limit is fifty orders."), 0o600))
	user.Update(func(s *settings.Settings) { s.UploadFolders = []string{windowsPath(folder)} })

	client := user.Stdio()
	client.MustCall("add_issue_comment", harness.Args{"issue": "APP-7", "content": "仕様です。", "files": windowsPath(path)})
	read := func(more harness.Args) harness.Result {
		more["source"], more["name"] = "APP-7", "仕様書.pdf"
		return client.MustCall("get_attachment", more)
	}
	harness.WantText(t, read(harness.Args{}).Text, "The limit is fifty orders.")
	read(harness.Args{"save": "yes"})
	if _, err := os.Stat(filepath.Join(user.Dir, "downloads", "仕様書.pdf")); err != nil {
		t.Error(err)
	}
	workbook := client.MustCall("get_attachment", harness.Args{"source": demo.ReviewIssue, "name": demo.WorkbookFile})
	harness.WantText(t, workbook.Text, "再ログインが必要")
	// This one is large enough to be kept in a temporary file.
	log := client.MustCall("get_attachment", harness.Args{"source": demo.ReviewIssue, "name": demo.LogFile, "keyword": "request=000097"})
	harness.WantText(t, log.Text, "97: ")
}
