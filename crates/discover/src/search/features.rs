//! What is measured for each decision that a model weighs.
//!
//! The number after each name is its trend: see [`Features::TRENDS`].
//!
//! `weights.txt` knows a feature by its name. A tree with an unknown name is silently left out, so rename a feature in
//! both places. To change what a feature measures, fit the weights again.

/// What is measured for one sort of decision.
pub trait Features {
    const NAMES: &[&str];
    /// 1 if more of a feature can only speak for yes, -1 if only against, and 0 if the fitting is free.
    const TRENDS: &[i8];

    fn values(&self) -> Vec<f32>;
}

/// Declares a struct of features, each with its trend.
macro_rules! features {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $feature:ident: $trend:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Default)]
        pub struct $name { $($(#[$note])* pub $feature: f32,)* }

        impl Features for $name {
            const NAMES: &[&str] = &[$(stringify!($feature)),*];
            const TRENDS: &[i8] = &[$($trend),*];

            fn values(&self) -> Vec<f32> {
                vec![$(self.$feature),*]
            }
        }
    };
}

features! {
    GapFeatures {
        width: 1,
        rows: 0,
        /// Of the rows with something on the right, those in which it comes one blank after the left.
        flows: -1,
        /// How many it does not.
        breaks: 1,
        right_alone: 1,
        left_filled: 0,
        right_filled: 1,
        right_count: 0,
        left_numbers: 0,
        left_amounts: 1,
        left_codes: 0,
        left_texts: 0,
        left_fillers: 0,
        right_numbers: 0,
        right_amounts: 1,
        right_codes: 0,
        right_texts: 0,
        right_fillers: 0,
        left_starts: 0,
        left_ends: 0,
        right_starts: 0,
        right_ends: 0,
        left_variety: 0,
        right_variety: 0,
        left_width: 0,
        right_width: 0,
        /// Words in the column so far, and in the piece on the right.
        left_words: 0,
        right_words: 0,
        names_month: -1,
        right_is_time: 0,
        right_is_lower_case: 0,
        left_ends_in_mark: -1,
        is_last: 0,
        has_names: 0,
        left_named: 1,
        right_named: 1,
        name_at_right_edge: 1,
        /// A name that starts after two blanks or more.
        name_starts_apart: 1,
        name_spans: -1,
        phrase_spans: -1,
        stroke_spans: -1,
        stroke_ends: 1,
        has_bars: -1,
        /// The share of the other gaps that are one blank wide.
        narrow_gaps: 0,
    }
}

features! {
    /// A trait such as `says_total` counts as far as it is rare among the rows.
    RowFeatures {
        members: 0,
        columns: 0,
        digit_columns: 0,
        phrases: 0,
        filled: 1,
        digits_filled: 1,
        numbers: 0,
        conflicts: -1,
        text_for_digits: -1,
        lead_conflicts: -1,
        lead_missing: 0,
        missing: -1,
        misplaced: -1,
        crosses_digits: -1,
        crosses_text: -1,
        other_decimals: -1,
        greatest: -1,
        known_values: 1,
        surprise: -1,
        alien_ink: -1,
        same_order: 1,
        same_indent: 1,
        same_first_shape: 1,
        says_total: -1,
        /// The phrases before the one that says so.
        total_comes_late: 1,
        says_summary: -1,
        says_page: -1,
        /// The share of its words that often name columns.
        names_columns: -1,
        /// The share of its numbers that are years, or one more or less than the last, as those over columns are.
        counts_up: -1,
        lacks_digits: -1,
        has_label: -1,
        has_copies: -1,
        rule_above: -1,
        rule_below: -1,
        blanks_above: -1,
        blanks_below: -1,
        sum_strength: -1,
        sums: -1,
        repeats: -1,
        sum_of_rows_below: -1,
        row_above: 1,
        row_below: 1,
        like_row_above: 1,
        like_row_below: 1,
        /// The lesser and the greater of those two.
        like_both_rows: 1,
        like_either_row: 1,
        /// The lines to the nearest row above and below, and the lesser of the two.
        distance_above: 0,
        distance_below: 0,
        distance: -1,
        above_is_total: 0,
        /// How far the line below has the numbers that it lacks, and lacks its first value; and the same of the line
        /// above.
        completed_below: -1,
        completes_above: 1,
        /// Whether it comes straight under the rule or the words that end the column headings.
        opens_rows: 1,
        /// Of the lines that fill the columns as it does.
        fellows: 0,
        fellows_among_rows: 1,
        fellows_follow_rows: 1,
        fellows_lead_to_rows: 1,
        fellows_come_together: 1,
        fellows_are_sums: -1,
        fellows_say_total: -1,
        fellows_come_first: 0,
        fellows_for_each_row: 0,
    }
}

features! {
    RoleFeatures {
        before_rows: 0,
        after_rows: 0,
        /// Lines to the nearest row, less furniture; and the totals and the furniture among them.
        distance_above: 0,
        distance_below: 0,
        totals_above: 0,
        totals_below: 0,
        furniture_above: 0,
        furniture_below: 0,
        /// Blank lines and rules on the way there, beyond what the rows have between them.
        breaks_above: 0,
        breaks_below: 0,
        nearer_below: 0,
        stands_off: 0,
        rule_below: 0,
        above_column_headings: 0,
        indent: 0,
        indent_from_above: 0,
        indent_of_below: 0,
        starts_column: 0,
        column_number: 0,
        keeps_to_texts: 0,
        keeps_to_columns: 0,
        figures_in_columns: 0,
        numbers: 0,
        phrases: 0,
        words: 0,
        has_label: 0,
        ends_in_colon: 0,
        starts_small: 0,
        starts_with_digit: 0,
        is_total: 0,
        says_page: 0,
        starts_page: 0,
        copies: 0,
        row_odds: 0,
        like_row: 0,
        /// How much of its column the text above it fills, and how much its own text does.
        fills_above: 0,
        fills_own: 0,
        /// How often the rows fill a column that it fills and the next row does not.
        completes_next: 0,
        next_row_hangs: 0,
        is_form: 0,
        rows_come_together: 0,
        /// Of the lines in its group.
        group_size: 0,
        group_for_each_row: 0,
        group_for_each_break: 0,
        group_in_one_gap: 0,
        group_opens: 0,
        group_closes: 0,
        group_varies: 0,
        group_follows_rows: 0,
        group_leads_to_rows: 0,
        group_nearer_below: 0,
        /// Of the lines that start where it does.
        fellows: 0,
        fellows_for_each_row: 0,
        fellows_open: 0,
        fellows_close: 0,
        fellows_nearer_below: 0,
    }
}

features! {
    /// The shares are of the file's ink.
    ReadingFeatures {
        rows: 0,
        columns: 0,
        number_columns: 0,
        is_form: 0,
        period: 0,
        /// How alike the lines of one record are, at most.
        lines_alike: 0,
        /// Types of heading that do not nest with the others.
        loose_headings: -1,
        /// The rows in each of the innermost groups, if several groups all have as many.
        even_groups: 0,
        rows_have_digits: 1,
        in_rows: 1,
        in_records: 1,
        in_parts: 0,
        in_headings: 0,
        explained: 1,
        /// Of the lines that have figures.
        figures_explained: 1,
        /// Lines between the first row and the last that nothing explains: with figures, with text alone, and
        /// straight under a row.
        figures_inside: -1,
        texts_inside: -1,
        touching_inside: -1,
        figures_outside: -1,
        /// Rows of the same shape under other column headings, for each row.
        other_tables: -1,
        heading_fit: 1,
        is_underlined: 1,
        sums: 1,
        headings: 0,
        parts: 0,
        wraps: 0,
        /// Parts that come several times for one row, for each row.
        repeated_parts: -1,
        rows_say_total: -1,
        rows_have_labels: -1,
        rows_have_copies: -1,
        rows_come_together: 0,
        row_shapes: 0,
        /// How alike a row and the next are, and the share that are more like the one after that.
        rows_alike: 1,
        rows_alternate: -1,
        /// The share of the columns that hold both numbers and words, and of the cells that are filled.
        mixed_columns: -1,
        filled_cells: 1,
        /// How alike the rows and the lines that it takes for something else are, at most.
        others_like_rows: -1,
        lowest_row: 1,
        highest_other: -1,
        mean_odds: 1,
        expected_mistakes: -1,
        /// The odds that it goes against.
        overruled: -1,
        /// The same for the roles of the other lines.
        lowest_role: 1,
        role_mistakes: -1,
        /// The share of the file that comes before its first row.
        starts_late: 0,
        /// Beside the greatest of the other readings.
        rows_beside_rival: 1,
        ink_beside_rival: 1,
        explained_beside_rival: 1,
        /// The ink of the greatest reading that shares no line with it, beside its own.
        separate_rival: -1,
        /// The share of its rows that a reading with more rows takes for headings, parts or totals.
        serves_rival: -1,
        /// The rows in which the likest other reading differs, for each row.
        twin_differs: 0,
    }
}
