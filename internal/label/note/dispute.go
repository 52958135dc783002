package note

// complains reports whether token i says that something is wrong with the
// label, as against saying that nothing is, that something might turn out to
// be, or that something else is.
func (p passage) complains(i int) bool {
	t := p.tokens[i]
	if !t.is(problem | doubt | agreement) {
		return false
	}
	clause := p.before(i, stop|contrast) | p.after(i, stop|contrast)
	switch {
	case t.is(problem):
		if p.negated(i) {
			return false
		}
	case t.is(doubt):
		if p.negated(i) || clause&file == 0 && !p.namesShown(i, stop|contrast) && t.text != "otherwise" {
			return false
		}
	case !p.deniesAgreement(i):
		return false
	}
	if p.before(i, stop|pause|contrast)&condition != 0 || p.before(i, stop|pause|contrast|joint)&unchecked != 0 && p.at(i-1).text == "for" {
		return false
	}
	// What is wrong is whatever was named last, or failing that next.
	for _, step := range []int{-1, 1} {
		for j := i + step; (j-i)*step <= reach && !p.at(j).is(stop|contrast); j += step {
			if p.tokens[j].is(offTopic) {
				return false
			}
			if p.tokens[j].is(topic|label) && p.after(i, clauseEnd|joint|topic|file|own)&offTopic == 0 {
				return true
			}
		}
	}
	return true
}

// deniesAgreement reports whether the word of agreement at i is negated: "does
// not seem to match", "no match", but not "not verified to match".
func (p passage) deniesAgreement(i int) bool {
	const near = 4
	for j := i - 1; j >= max(0, i-near); j-- {
		switch t := p.tokens[j]; {
		case t.is(negation) || t.text == "no" && j == i-1:
			return true
		case t.is(clauseEnd | colon | joint | unchecked | problem | doubt):
			return false
		}
	}
	return false
}

// namesShown reports whether the label shown is named in the clause around i.
func (p passage) namesShown(i int, end sense) bool {
	for _, step := range []int{-1, 1} {
		for j := i + step; (j-i)*step <= reach && !p.at(j).is(end); j += step {
			if p.isShown(j) {
				return true
			}
		}
	}
	return false
}

// aimsElsewhere reports whether the complaint at i is of another label, as in
// "KH (an A-type would be wrong)" under the label KH.
func (p passage) aimsElsewhere(i int) bool {
	const end = stop | pause | contrast
	clause := p.before(i, end) | p.after(i, end)
	return clause&label != 0 && clause&file == 0 && !p.namesShown(i, end) && !p.tokens[i].is(correction)
}

// deniesFile reports whether token i turns the label on file down without
// naming it: "not the filed type", "rather than what was logged".
func (p passage) deniesFile(i int) bool {
	if !p.tokens[i].is(instead|negation) || p.tokens[i].text == "~~" {
		return false
	}
	j := i + 1
	for p.at(j).is(filler) || p.at(j).text == "what" || p.at(j).text == "was" || p.at(j).text == "one" || p.at(j).text == "that" {
		j++
	}
	// "not on file" and "not given" say only that there is no label.
	if j == i+1 && p.tokens[i].is(negation) {
		return false
	}
	return (p.at(j).is(file) || p.at(j).text == "on" && p.at(j+1).is(file)) && p.after(j, clauseEnd)&offTopic == 0
}

// objects reports whether the contrast at i holds the data against a label that
// was only quoted: "A on file, but resistivity drops in layer 3".
func (p passage) objects(i int) bool {
	if !p.tokens[i].is(contrast) {
		return false
	}
	rest := p.after(i, stop)
	return rest&trend != 0 && rest&(slight|offTopic|unchecked|agreement) == 0 &&
		(p.before(i, contrast)&file != 0 || rest&negation != 0)
}

// warns reports whether any sentence of the passage disputes the label shown.
func (p passage) warns() bool {
	start := 0
	for i := 0; i <= len(p.tokens); i++ {
		if text := p.at(i).text; i < len(p.tokens) && text != "." && text != "\n" {
			continue
		}
		if (passage{p.tokens[start:i], p.shown, p.vocabulary}).sentenceWarns() {
			return true
		}
		start = i + 1
	}
	return false
}

func (p passage) sentenceWarns() bool {
	var quoted, rival, contrasted, onTopic, complaint bool
	for i, t := range p.tokens {
		switch {
		case p.isShown(i):
			if p.denial(i) == plainlyDenied {
				return true
			}
			onTopic = true
			quoted = quoted || p.around(i)&file != 0
		case t.is(label):
			rival = rival || !t.mention.Working && p.around(i)&(own|correction) != 0 && p.denial(i) == undenied
		default:
			onTopic = onTopic || t.is(topic)
			contrasted = contrasted || t.is(contrast)
			complaint = complaint || p.complains(i)
		}
	}
	return complaint && onTopic || quoted && rival && contrasted
}
