cosmos_test(cli cosmos_test_program NEEDS browser tmpfile)
