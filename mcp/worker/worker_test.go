package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

var roomy = Limits{Time: time.Minute, Memory: 256 << 20}

func recurse(depth int) int { return recurse(depth+1) + 1 } //nolint:staticcheck // the overflow is the test

var testJob = NewJob("test-job", 2, func(action string, data []byte) (string, error) {
	switch action {
	case "digest":
		fmt.Println("a library's chatter")
		return fmt.Sprintf("%x", sha256.Sum256(data)), nil
	case "environment":
		return os.Getenv("WORKER_TEST_KEY"), nil
	case "panic":
		panic("index out of range")
	case "panic elsewhere":
		go panic("in a goroutine")
	case "recurse":
		return fmt.Sprint(recurse(0)), nil
	case "grow":
		var held [][]byte
		for len(held) < 1024 {
			held = append(held, make([]byte, 1<<20))
			time.Sleep(time.Millisecond)
		}
	case "fail":
		return "", errors.New("the file is damaged")
	}
	time.Sleep(time.Hour)
	return "", nil
})

func TestJobGetsLargeDataWhole(t *testing.T) {
	data := bytes.Repeat([]byte{0, '\n', 0xff, '"'}, 25<<20)
	got, err := testJob.Do(t.Context(), roomy, "digest", data)
	if want := fmt.Sprintf("%x", sha256.Sum256(data)); got != want || err != nil {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func TestChildHasNoEnvironment(t *testing.T) {
	t.Setenv("WORKER_TEST_KEY", "secret")
	if got, err := testJob.Do(t.Context(), roomy, "environment", nil); got != "" || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestFailuresAreErrors(t *testing.T) {
	for action, want := range map[string]string{"fail": "damaged", "panic": "index out of range", "panic elsewhere": "in a goroutine"} {
		if _, err := testJob.Do(t.Context(), roomy, action, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", action, err, want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	for _, test := range []struct {
		action string
		limits Limits
		want   error
	}{
		{"sleep", Limits{Time: 10 * time.Millisecond, Memory: roomy.Memory}, ErrTimeLimit},
		{"grow", Limits{Time: roomy.Time, Memory: 32 << 20}, ErrMemoryLimit},
		{"recurse", roomy, ErrStackOverflow},
	} {
		if _, err := testJob.Do(t.Context(), test.limits, test.action, nil); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.action, err, test.want)
		}
	}
}

func TestContextEndsTheChild(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := testJob.Do(ctx, roomy, "sleep", nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func TestProgramThatTheChildLacksMeansAnUpgrade(t *testing.T) {
	former := NewJob("declared-too-late", 1, func(string, []byte) (string, error) { return "", nil })
	if _, err := former.Do(t.Context(), roomy, "", nil); !errors.Is(err, ErrUpgraded) {
		t.Fatalf("got %v", err)
	}
}
