//! Hints for misspelt names.

/// The candidate that `word` is most likely a slip for, as a phrase to append.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let scored = candidates.into_iter().map(|candidate| {
        (
            strsim::jaro_winkler(&word, &candidate.to_lowercase()),
            candidate,
        )
    });
    let best = scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, candidate)| format!("; did you mean `{candidate}`?"))
        .unwrap_or_default()
}
