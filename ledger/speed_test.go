package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkLookup finds receipts at random among ten million, on a thousand phones.
// They are copies of a real one, and take about 8 GB of the temporary directory.
func BenchmarkLookup(b *testing.B) {
	const phones, each = 1000, 10_000
	l := newLab(b)
	l.act(request("model", tap(100)))
	model, err := l.store.entry(device, "model/0")
	l.must(err)
	l.stop()
	fill(b, l.path, model, phones, each)
	l.start(l.path)
	random := rand.New(rand.NewPCG(1, 2))
	var took []time.Duration
	for b.Loop() {
		n := random.IntN(phones * each)
		key, start := fmt.Sprintf("order-%08d/0", n), time.Now()
		lookup, err := l.Receipt(agent, fmt.Sprintf("rig-%04d", n/each), "", key)
		if took = append(took, time.Since(start)); err != nil || !lookup.Found || lookup.Receipt.IdempotencyKey != key {
			b.Fatal(key, lookup, err)
		}
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// fill writes with no journal, which halves the writing.
func fill(b *testing.B, path string, model *entry, phones, each int) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)"}).String())
	if err == nil {
		_, rest, _ := strings.Cut(model.stored, `"model`)
		_, err = db.Exec(`WITH RECURSIVE counter(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter LIMIT $1)
			INSERT INTO receipts SELECT NULL, $3, printf('rig-%04d', n / $2), printf('order-%08d/0', n), 1, printf('cmd_x%035d', n),
				'tap', $4, 0, $5 + n, 'committed', 1, 0, 0, printf('{"orgId":"%s","deviceId":"rig-%04d","idempotencyKey":"order-%08d', $3, n / $2, n) || $6
			FROM counter`, phones*each, each, model.OrgID, model.Actor.Name, model.RequestedAt.UnixMilli(), rest)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		b.Fatal(err)
	}
}
