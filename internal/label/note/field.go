package note

import "slices"

// readField fills in what the field states and whether it disputes the label shown.
func (p passage) readField(r *Reading) {
	var offered []int
	for i, t := range p.tokens {
		if t.is(label) && p.denial(i) == undenied {
			offered = append(offered, i)
			r.Offered = append(r.Offered, t.mention.Label)
		}
	}
	stated := p.leading(offered)
	keepsShown := p.isShown(stated)
	for i := range p.tokens {
		r.Disputed = r.Disputed || p.disputes(i, stated)
	}
	if keepsShown {
		if replacement := p.replacement(stated, offered, r.Disputed); replacement >= 0 {
			stated, r.Contrasted = replacement, true
		}
	}
	if stated < 0 {
		return
	}
	r.Stated = p.tokens[stated].mention.Label
	if p.shown == "" || p.isShown(stated) {
		return
	}
	r.Disputed = r.Disputed || p.around(stated)&correction != 0
	for _, i := range offered {
		r.Contrasted = r.Contrasted || p.isShown(i) && p.around(i)&file != 0
	}
}

// leading returns the token of the label that the field leads with, or -1.
func (p passage) leading(offered []int) int {
	if len(offered) == 0 {
		return -1
	}
	lead := offered[max(0, slices.IndexFunc(offered, func(i int) bool { return !p.tokens[i].mention.Working }))]
	if long := p.longForm(lead); long >= 0 {
		lead = long
	}
	for _, i := range offered {
		if i > lead && !p.tokens[i].mention.Working && p.takesBack(lead, i) {
			lead = i
		}
	}
	return lead
}

// longForm returns the token of a bracket that spells the label at i out in
// full, as in "HK (H-K-H-K)", or -1.
func (p passage) longForm(i int) int {
	if p.at(i+1).text != "(" || !p.at(i+2).is(label) || p.at(i+3).text != ")" {
		return -1
	}
	short, long := p.tokens[i].mention.Label, p.tokens[i+2].mention.Label
	if !p.holds(long, short) || Same(p.vocabulary, long, short) || p.isShown(i+2) {
		return -1
	}
	return i + 2
}

// takesBack reports whether the writer corrects themselves between two labels.
func (p passage) takesBack(from, to int) bool {
	if to-from > reach {
		return false
	}
	return slices.ContainsFunc(p.tokens[from:to], func(t token) bool { return t.text == "wait" || t.text == "sorry" })
}

// disputes reports whether token i disputes the label shown, in a field that leads with token stated.
func (p passage) disputes(i, stated int) bool {
	keepsShown := p.isShown(stated)
	switch {
	case p.shown == "":
		return p.tokens[i].is(problem) && p.complains(i)
	case !p.tokens[i].is(label):
		return p.complains(i) && (!keepsShown || !p.aimsElsewhere(i)) || p.deniesFile(i) || keepsShown && p.objects(i)
	case !p.isShown(i):
		return false
	case keepsShown:
		return p.tokens[i].mention.Label == p.shown && p.denial(i) == plainlyDenied
	}
	return p.denial(i) != undenied
}

// replacement returns the token of the label that is offered in place of the
// one shown, which the field quotes at token quoted, or -1.
func (p passage) replacement(quoted int, offered []int, disputed bool) int {
	attributed := p.around(quoted)&file != 0
	best, contrasted, next := -1, false, quoted
	for _, i := range offered {
		for ; next < i; next++ {
			contrasted = contrasted || p.tokens[next].is(contrast)
		}
		m, said := p.tokens[i].mention, p.around(i)
		if i <= quoted || p.isShown(i) || m.Working || p.before(i, clauseEnd)&condition != 0 {
			continue
		}
		if !disputed && (said&aside != 0 && said&correction == 0 || p.rejectedAfter(i)) {
			continue
		}
		// Part of a long label is usually its explanation: "KHA (starts as KH)".
		part := p.holds(p.shown, m.Label)
		alone := p.at(i-1).is(stop|pause|colon) && p.at(i+1).is(stop) || p.at(i-1).text == "/"
		switch {
		case said&correction != 0, said&own != 0 && (!part || contrasted || disputed):
			return i
		case best < 0 && (disputed || contrasted && !part || attributed && alone && !part):
			best = i
		}
	}
	return best
}

// rejectedAfter reports whether the label at i is named only to be turned down: "A would not fit".
func (p passage) rejectedAfter(i int) bool {
	rest := p.after(i, clauseEnd|joint)
	return rest&negation != 0 || rest&(problem|doubt) != 0 && rest&correction == 0
}

func (p passage) holds(whole, part string) bool {
	compound, ok := p.vocabulary.(Compound)
	return ok && compound.Holds(whole, part)
}
