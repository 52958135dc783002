package testenv

import (
	"flag"
	"log"
	"testing"
)

// RunSeeded is the TestMain of a package with property tests. It fixes their
// seed, so that a failure repeats; -rapid.seed on the command line still wins.
func RunSeeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
