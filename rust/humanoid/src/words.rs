//! Splits the names that tools give to bones and clips into words.

/// The lower-case words of `name`, without digits: `mixamorig:LeftUpLeg_01` is `mixamorig left up leg`.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (after_lower || before_lower) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Splits words that were run together, such as `leftupleg`, where every piece is `known`.
pub fn split_fused(words: Vec<String>, known: &impl Fn(&str) -> bool) -> Vec<String> {
    const LONGEST_FUSED: usize = 32;
    fn split(word: &str, known: &impl Fn(&str) -> bool) -> Option<Vec<String>> {
        if known(word) {
            return Some(vec![word.into()]);
        }
        (2..word.len().saturating_sub(1)).rev().find_map(|at| {
            let (head, tail) = word.split_at_checked(at).filter(|(head, _)| known(head))?;
            Some([vec![head.into()], split(tail, known)?].concat())
        })
    }
    let pieces =
        |word: String| (word.len() <= LONGEST_FUSED).then(|| split(&word, known)).flatten().unwrap_or(vec![word]);
    words.into_iter().flat_map(pieces).collect()
}

/// Whether `word` is in a list that spaces separate.
pub fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|entry| entry == word.as_bytes())
}
