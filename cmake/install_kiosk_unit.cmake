# Runs at install time, when the prefix is known: systemd does not search a user's PATH, so the unit names the program
# by its absolute path. Expects unit_template, unit_file, bin_directory and unit_directory.
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
cmake_path(APPEND prefix "${bin_directory}" chronolume OUTPUT_VARIABLE program)
cmake_path(APPEND prefix "${unit_directory}" OUTPUT_VARIABLE destination)
# In a unit, a percent sign starts a specifier.
string(REPLACE "%" "%%" program "${program}")
cmake_path(GET unit_file PARENT_PATH staging_directory)
configure_file("${unit_template}" "${unit_file}" @ONLY)
file(INSTALL "${unit_file}" DESTINATION "${destination}")
file(REMOVE_RECURSE "${staging_directory}")
