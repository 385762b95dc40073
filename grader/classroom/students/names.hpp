#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Comparing what people type, whatever its case, its punctuation and the way that its accents are stored.
namespace warplab::classroom {

/// Unicode's NFKC case folding, which also makes full-width digits and brackets plain.
std::string caseless(std::string_view text);

/// The runs of letters and the runs of digits, caseless: "Lab2: Offset-copy" has "lab", "2", "offset" and "copy".
std::vector<std::string> words_of(std::string_view text);

/// Those words run together.
std::string folded(std::string_view text);

/// Equal for "Given Family" and "Family, Given".
std::string name_key(std::string_view name);

/// Whether whole words of `text` spell `name`. "Lab 10" does not mention "lab1".
bool mentions(std::string_view text, std::string_view name);

bool all_digits(std::string_view text);

/// Undoes what a spreadsheet does to a whole number: '1234, ="1234", 1,234 and 1234.00. Anything else is kept.
std::string plain_id(const std::string& cell);

/// A name that any file system takes, and that differs from those `taken` even where case does not count.
std::string fresh_file_name(const std::string& label, std::set<std::string>& taken);

}  // namespace warplab::classroom
