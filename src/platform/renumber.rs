//! Moves annotations from the lines of a merge to those of the pull request's head.
//!
//! The tests ran on the merge, and the host draws annotations on the head. If the base branch has
//! added five lines at the top of a file, a failure on line 26 belongs on line 21. A line that only
//! the base branch has gets no number, and its annotation stays on the file.

use crate::model::{ChangedFile, Diff, FileStatus, LineKind};
use crate::view::annotations::Annotation;

/// `merged_in` leads from the head to the merge.
pub fn for_head(mut annotation: Annotation, merged_in: &Diff) -> Annotation {
    let path = annotation.file.as_ref();
    let Some(file) = path.and_then(|path| merged_in.files.get(path)) else {
        return annotation;
    };
    if let FileStatus::Renamed { from } = &file.status {
        annotation.file = Some(from.clone());
    }
    annotation.lines = annotation.lines.and_then(|lines| {
        Some(line_before(file, *lines.start())?..=line_before(file, *lines.end())?)
    });
    annotation
}

fn line_before(file: &ChangedFile, number: u32) -> Option<u32> {
    if file.is_withheld {
        return None;
    }
    let mut before = i64::from(number);
    for line in file.lines().take_while(|line| line.new_number <= number) {
        match line.kind {
            LineKind::Added if line.new_number == number => return None,
            LineKind::Added => before -= 1,
            LineKind::Removed => before += 1,
            LineKind::Context => {}
        }
    }
    before.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed_file;

    #[test]
    fn each_line_goes_back_to_where_it_was() {
        let hunks = "@@ -1,2 +1,4 @@\n a\n+b\n+c\n d\n@@ -4,3 +5,0 @@\n-e\n-f\n-g\n";
        let file = changed_file(FileStatus::Modified, Some(hunks));
        assert_eq!(
            [1, 2, 3, 4, 5, 6].map(|number| line_before(&file, number)),
            [Some(1), None, None, Some(2), Some(3), Some(7)]
        );
    }
}
