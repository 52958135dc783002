package note

import "strings"

// A sense is a set of the parts that a word can play in a remark about a label.
type sense uint32

const (
	// stop ends a clause, pause is a comma, and joint links two clauses.
	stop sense = 1 << iota
	pause
	colon
	joint
	contrast
	negation
	// absence negates a noun ("no discrepancy") but not a whole clause.
	absence
	// instead denies the label that follows.
	instead
	// file points at the label on file, and own at the writer's own finding.
	file
	own
	// correction offers a label as the right one.
	correction
	// problem says that something is wrong; doubt does so only of a named label.
	problem
	doubt
	// agreement is a problem when negated.
	agreement
	// unchecked is about checking, which disputes nothing.
	unchecked
	condition
	// topic names the label; offTopic names something else that can be wrong.
	topic
	offTopic
	// aside introduces another name for the label, or a near miss.
	aside
	trend
	slight
	filler
	label
)

// wordsBySense lists words and phrases, the latter joined by underscores. A
// trailing asterisk stands for any ending.
var wordsBySense = map[sense]string{
	stop:     `; . ! ? ( ) [ ] { } | — – -- - ` + "\\n",
	pause:    `,`,
	colon:    `: =`,
	joint:    `so therefore hence thus and because since which making`,
	contrast: `but however although though yet whereas while versus vs`,
	negation: `not never cannot can't isn't aren't wasn't doesn't don't didn't won't wouldn't shouldn't couldn't
		neither nor hardly non no_longer fails_to fail_to`,
	absence: `no none nothing without zero free_of`,
	instead: `rather_than instead_of as_opposed_to in_place_of unlike contrary_to despite replaces replacing
		supersedes superseding overrides overriding rules_out ruling_out ~~
		changed_from corrected_from revised_from reclassified_from updated_from amended_from`,
	file: `file files filed record records recorded logged listed lists label labels labelled labeled reported
		published original originally previous previously formerly stated given provided supplied contract contractual
		archive archived existing claimed assigned documented prior nominal nominally official officially
		reviewer senior client declared invoiced billed entered chart`,
	own: `data values numbers figures resistivit* sequence suggest* indicat* give gives giving yield* show shows
		showing fits imply implies points_to point_to deriv* comput* recomput* calculat* recalculat* observed measured
		really in_fact true better closer closely likely looks appears resembl* reads inferred reassess* reinterpret*
		my our sum sums adds_up_to add_up_to comes_to come_to works_out → -> => ⇒`,
	correction: `correct correctly corrected correction revised reclassif* should_be should_read must_be ought_to_be
		actual actually properly`,
	problem: `inconsisten* mismatch* incorrect* erroneous* revised corrected discrepan* mislabel* misclassif* disagree*
		conflict* contradict* reclassif* wrong wrongly error errors mistake mistaken mistakenly invalid inaccura*
		incompatib* unsupported misidentif* misinterpret* misassign* miscalculat* misfiled misleading at_odds
		disput* incomplete questionable doubtful dubious implausible typo amended overstat* understat* refut*
		needs_correction needs_correcting requires_correction needs_revision requires_revision`,
	doubt: `differ differs different differently deviat* depart* diverg* unlikely suspect suspicious impossible
		reject* changed updated replaced superseded overridden overruled amend otherwise false doubt`,
	agreement: `match matches matched matching fit fits agree agrees agreeing agreement correspond* support supports
		supported consistent correct right accurate valid apply applies hold holds reflect reflects reflected describe
		describes follow follows borne compatible justif* warrant* appropriate align* conform* square tally tallies
		satisf* add_up in_line`,
	unchecked: `verif* confirm* check* recheck* review* reviewed assess* validat* test* only necessarily`,
	condition: `if whether unless in_case should_any any potential_for`,
	topic:     `label labels labelled labeled type classification classified designation category class curve interpretation`,
	offTopic: `depth depths thickness thicknesses rms misfit fitting inversion margin margins measurement measurements
		litholog* borehole boreholes spelling date dates coordinates elevation topograph* terrain percent % experimental`,
	aside: `close_to borderline almost nearly near verging approach* simplif* abbreviat* shorten* called known
		dominant dominantly dominated broadly locally segment segments component components portion part upper lower
		combin* composite compris* include* including contain* ending starting followed`,
	trend:  `monoton* increas* decreas* drop* fall* rise* rising dip* declin* revers* peak* ascend* descend*`,
	slight: `slight* small marginal* minor thin weak* subtle gentle barely modest*`,
	filler: `a an the of as be is to type curve it this really truly actually quite strictly simply purely true pure
		simple plain single letter classic typical standard textbook genuine real with by " '`,
}

// stemKey is how many leading letters index the stems; no stem is shorter.
const stemKey = 3

type stem struct {
	prefix string
	sense  sense
}

var (
	words = map[string]sense{}
	stems = map[string][]stem{}
	// phraseStarts holds the first word of each phrase.
	phraseStarts = map[string]bool{}
)

// longestPhrase is in words.
const longestPhrase = 3

func init() {
	for s, list := range wordsBySense {
		for _, word := range strings.Fields(list) {
			if prefix, open := strings.CutSuffix(word, "*"); open {
				stems[prefix[:stemKey]] = append(stems[prefix[:stemKey]], stem{prefix, s})
				continue
			}
			words[strings.ReplaceAll(word, `\n`, "\n")] |= s
			if first, _, phrase := strings.Cut(word, "_"); phrase {
				phraseStarts[first] = true
			}
		}
	}
}

func senseOf(word string) sense {
	s := words[word]
	if len(word) >= stemKey {
		for _, candidate := range stems[word[:stemKey]] {
			if strings.HasPrefix(word, candidate.prefix) {
				s |= candidate.sense
			}
		}
	}
	return s
}
