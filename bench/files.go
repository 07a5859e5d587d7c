package main

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/extract/extracttest"
)

// fileJob is one call of get_attachment, on a server that has not seen the file.
type fileJob struct {
	name, file string
	arguments  harness.Args
	// wanted must be in the result.
	wanted string
	goal   time.Duration
}

var fileJobs = []fileJob{
	{name: "PDF of 100 pages, first part", file: "100.pdf", wanted: "要件番号1番", goal: time.Second},
	{
		name: "The same, a keyword", file: "100.pdf", arguments: harness.Args{"keyword": "要件番号99番"},
		wanted: "[page 99]", goal: 2 * time.Second,
	},
	{name: "The same, a page as a picture", file: "100.pdf", arguments: harness.Args{"page": 50}, wanted: `"page":50`},
	{name: "PDF of 1,000 pages, first part", file: "1000.pdf", wanted: "要件番号1番"},
	{name: "The same, a keyword", file: "1000.pdf", arguments: harness.Args{"keyword": "要件番号999番"}, wanted: "[page 999]"},
	{name: "Workbook of 10,000 rows", file: "10000.xlsx", wanted: `"total_rows":10000`},
	{name: "Workbook of 100,000 rows", file: "100000.xlsx", wanted: `"total_rows":100000`},
	{name: "Shift_JIS log of 49 MB, first part", file: "sjis.log", wanted: "Shift_JIS"},
	{name: "The same, a keyword", file: "sjis.log", arguments: harness.Args{"keyword": "障害"}, wanted: "障害が起きました"},
	{name: "Photo of 12 megapixels", file: "photo.jpg", wanted: "4000x3000"},
}

func (b bench) files(t *testing.T) {
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	for name, data := range map[string][]byte{
		"100.pdf": extracttest.Specification(100), "1000.pdf": extracttest.Specification(1000),
		"10000.xlsx": testMatrix(t, 10_000), "100000.xlsx": testMatrix(t, 100_000),
		"sjis.log": shiftJISLog(t, 49<<20), "photo.jpg": photo(t),
	} {
		attach(t, stand, name, data)
	}
	home := ours(b.headless).home(t, stand)

	printTable("Reading a file", "Job", "ms", "Its next part, ms", "Server's peak, MB", "Worker's peak, MB", "Goal, ms", "")
	firstEver := fileJobs[0]
	firstEver.name, firstEver.goal = "The first PDF ever, which compiles the engine", 0
	printFileJob(firstEver, []fileFigures{measureFileJob(t, home, firstEver)})
	for _, job := range fileJobs {
		var runs []fileFigures
		for range min(b.runs, 3) {
			runs = append(runs, measureFileJob(t, home, job))
		}
		printFileJob(job, runs)
	}
	b.unusedFileReaders(t)
}

type fileFigures struct {
	took, nextPart     time.Duration
	serverMB, workerMB float64
}

func printFileJob(job fileJob, runs []fileFigures) {
	took := medianOf(runs, func(f fileFigures) time.Duration { return f.took })
	var nextPart, goal, met string
	if runs[0].nextPart > 0 {
		nextPart = millis(medianOf(runs, func(f fileFigures) time.Duration { return f.nextPart }))
	}
	if job.goal > 0 {
		goal, met = "under "+millis(job.goal), verdict(took < job.goal)
	}
	printRow(job.name, millis(took), nextPart,
		megabytes(medianOf(runs, func(f fileFigures) float64 { return f.serverMB })),
		megabytes(medianOf(runs, func(f fileFigures) float64 { return f.workerMB })), goal, met)
}

func measureFileJob(t *testing.T, home *harness.Home, job fileJob) (figures fileFigures) {
	server := spawn(t, home)
	defer server.Process.Kill()
	arguments := harness.Args{"source": demo.HandbookDocumentID, "name": job.file}
	for name, value := range job.arguments {
		arguments[name] = value
	}
	stopWatching := watchWorkers(server.Process.PID())
	var got harness.Result
	figures.took = timed(func() { got = server.MustCall("get_attachment", arguments) })
	figures.workerMB = stopWatching()
	if !strings.Contains(got.Text, job.wanted) {
		t.Fatalf("%s: %q is not in %.300s", job.name, job.wanted, got.Text)
	}
	var part struct{ Next string }
	got.Decode(t, &part)
	if part.Next != "" {
		arguments["cursor"] = part.Next
		figures.nextPart = timed(func() { server.MustCall("get_attachment", arguments) })
	}
	figures.serverMB = peakResidentMB(fmt.Sprint(server.Process.PID()))
	return figures
}

func peakResidentMB(processID string) float64 {
	var kilobytes float64
	// A process that has ended gives 0.
	_, _ = fmt.Sscan(procValue("/proc/"+processID+"/status", "VmHWM"), &kilobytes)
	return kilobytes / 1024
}

// watchWorkers looks at a server's children every few milliseconds, and stop returns the highest peak seen.
func watchWorkers(server int) (stop func() float64) {
	var peak float64
	var watching sync.WaitGroup
	done := make(chan struct{})
	watching.Go(func() {
		for {
			lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", server))
			for _, list := range lists {
				children, _ := os.ReadFile(list)
				for child := range strings.FieldsSeq(string(children)) {
					peak = max(peak, peakResidentMB(child))
				}
			}
			select {
			case <-done:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	return func() float64 {
		close(done)
		watching.Wait()
		return peak
	}
}

// unusedFileReaders compares the program with a copy whose PDF, picture and mail readers are cut out.
func (b bench) unusedFileReaders(t *testing.T) {
	folder := t.TempDir()
	reading := filepath.Join(harness.Root(), "mcp", "extract")
	stub := filepath.Join(folder, "stub.go")
	must(t, os.WriteFile(stub, []byte(readersStub), 0o600))
	replaced := []string{fmt.Sprintf("%q:%q", filepath.Join(reading, "pdf.go"), stub)}
	for _, name := range []string{"pdf_vertical", "picture", "mail", "html", "outlook", "rtf"} {
		replaced = append(replaced, fmt.Sprintf(`%q:""`, filepath.Join(reading, name+".go")))
	}
	overlay := filepath.Join(folder, "overlay.json")
	must(t, os.WriteFile(overlay, []byte(`{"Replace":{`+strings.Join(replaced, ",")+"}}"), 0o600))

	stand := demotest.Start(t, demo.Options{})
	var homes []*harness.Home
	for i, flags := range [][]string{nil, {"-overlay", overlay}} {
		binary := filepath.Join(folder, fmt.Sprint("server", i))
		build := exec.Command("go", slices.Concat([]string{"build", "-tags", "headless", "-ldflags", "-s -w", "-o", binary}, flags)...)
		build.Dir = harness.Root()
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		must(t, dropFromCache(binary))
		homes = append(homes, ours(binary).home(t, stand))
	}
	var times, cpuTimes [2][]time.Duration
	var memory, ownMemory [2][]float64
	for range 20 * b.runs {
		for i, home := range homes {
			server := spawn(t, home)
			times[i] = append(times[i], server.took)
			cpuTimes[i] = append(cpuTimes[i], cpuTime(t, server.Process))
			memory[i] = append(memory[i], memoryMB(t, server.Process, resident))
			ownMemory[i] = append(ownMemory[i], memoryMB(t, server.Process, unshared))
			server.Process.Kill()
		}
	}
	addedTime, addedMB := median(times[0])-median(times[1]), median(memory[0])-median(memory[1])
	printTable("Added to a server that reads no file", "Figure", "With the readers", "Without", "Added", "Goal", "")
	printRow("Spawn to tool list, ms", millis(median(times[0])), millis(median(times[1])), millis(addedTime),
		"1", verdict(addedTime <= time.Millisecond))
	printRow("Its CPU time, ms", millis(median(cpuTimes[0])), millis(median(cpuTimes[1])),
		millis(median(cpuTimes[0])-median(cpuTimes[1])), "", "")
	printRow("Resident, MB", megabytes(median(memory[0])), megabytes(median(memory[1])), fmt.Sprintf("%.1f", addedMB),
		"3", verdict(addedMB <= 3))
	printRow("Of that, not shared between processes", megabytes(median(ownMemory[0])), megabytes(median(ownMemory[1])),
		fmt.Sprintf("%.1f", median(ownMemory[0])-median(ownMemory[1])), "", "")
}

const readersStub = `package extract

const outlookProperties = ""

func (*reading) readPDF([]byte) error           { return nil }
func (*reading) readPicture([]byte) error       { return nil }
func (*reading) addPicture([]byte) error        { return nil }
func (*reading) readMail([]byte) error          { return nil }
func (*reading) readOutlookMail(*storage) error { return nil }
`

func attach(t *testing.T, stand *demotest.Stand, name string, data []byte) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", name)
	must(t, err)
	_, err = part.Write(data)
	must(t, err)
	must(t, form.Close())
	request := httptest.NewRequest(http.MethodPost, "/api/v2/documents/"+demo.HandbookDocumentID+"/attachments", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Backlog-API-Key", demo.ColleagueAPIKey)
	reply := httptest.NewRecorder()
	stand.ServeHTTP(reply, request)
	if reply.Code != http.StatusOK {
		t.Fatalf("attaching %s: %d %s", name, reply.Code, reply.Body)
	}
}

// testMatrix is a workbook with eight columns of texts, numbers and dates.
func testMatrix(t *testing.T, rows int) []byte {
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter("Sheet1")
	must(t, err)
	day := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for row := 1; row <= rows; row++ {
		must(t, sheet.SetRow(fmt.Sprint("A", row), []any{
			row, "ログイン", fmt.Sprint("試験項目 ", row), "正しいパスワードで認証できること", day.AddDate(0, 0, row%365), float64(row) / 8, "佐藤", "OK",
		}))
	}
	must(t, sheet.Flush())
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.Bytes()
}

func shiftJISLog(t *testing.T, size int) []byte {
	lines, err := japanese.ShiftJIS.NewEncoder().String("2027-01-15 09:30:00 INFO 注文の登録を受け付けました id=12345\r\n\x00障害が起きました\r\n")
	must(t, err)
	usual, last, _ := strings.Cut(lines, "\x00")
	return []byte(strings.Repeat(usual, size/len(usual)) + last)
}

func photo(t *testing.T) []byte {
	picture := image.NewYCbCr(image.Rect(0, 0, 4000, 3000), image.YCbCrSubsampleRatio420)
	for i := range picture.Y {
		picture.Y[i] = byte(i%4000/20 + i*i>>7%32)
	}
	var data bytes.Buffer
	must(t, jpeg.Encode(&data, picture, nil))
	return data.Bytes()
}
