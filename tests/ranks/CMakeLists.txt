# These start real ranks, with options that only Open MPI's launcher knows.
find_program(COSMOS_MPIRUN NAMES mpirun.openmpi orterun)
if(TARGET cosmos_mpi AND COSMOS_MPIRUN)
  cosmos_test(ranks cosmos_test_program)
  target_compile_definitions(test_ranks PRIVATE COSMOS_MPIRUN="${COSMOS_MPIRUN}"
                             COSMOS_BINARY_DIR="${PROJECT_BINARY_DIR}")
else()
  add_test(NAME ranks COMMAND ${CMAKE_COMMAND} -E echo "Open MPI was not found")
  set_tests_properties(ranks PROPERTIES SKIP_REGULAR_EXPRESSION "not found")
endif()
